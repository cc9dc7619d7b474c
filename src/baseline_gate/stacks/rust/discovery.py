"""Cargo: build, test and clippy."""

from baseline_gate.stacks.plan import Plan, Project, Step

# Cargo cannot be kept from writing a lock file.
_LEAVE_NO_LOCK = "[ -e Cargo.lock ] || trap 'rm -f Cargo.lock' EXIT; "


def plan(project: Project) -> Plan | None:
    if not project.has("Cargo.toml"):
        return None
    cargo = "cargo {} --workspace --locked" if project.has("Cargo.lock") else _LEAVE_NO_LOCK + "cargo {} --workspace"
    comment = "Judged by its exit code. cargo-nextest can write a report that follows each test."
    steps = [
        Step("build", cargo.format("build")),
        Step("tests", cargo.format("test") + " --no-fail-fast", comment=comment),
    ]
    configured = "clippy" in project.text("Cargo.toml", "rust-toolchain.toml")
    if configured or project.has("clippy.toml", ".clippy.toml") or project.which("cargo-clippy"):
        # Without --keep-going, a denied lint would hide what the other crates hold.
        options = " --all-targets --keep-going --message-format=json"
        steps.append(Step("lint", cargo.format("clippy") + options))
    return Plan("cargo", steps)
