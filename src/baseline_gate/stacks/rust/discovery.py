"""Cargo: build, tests with coverage, clippy and rustfmt."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from baseline_gate.stacks.projects.recipe import CheckSpec, Project, Recipe, command
from baseline_gate.stacks.projects.toolchain import Toolchain
from baseline_gate.stacks.rust.workspace import Workspace
from baseline_gate.stacks.settings.documents import table, toml_table
from baseline_gate.stacks.tasks.own_commands import OwnCommand, not_run_lines, own_commands, shared_options

# Cargo cannot be kept from writing a lock file.
_LEAVE_NO_LOCK = "[ -e Cargo.lock ] || trap 'rm -f Cargo.lock' EXIT; "
_CARGO = r"cargo(?: \+\S+)?"
_SELECTION = r"--all-features|--no-default-features|(?:--features|-F|--exclude)[ =]\S+"
# Options that make a run show more than the gate's does.
_FURTHER = rf"{_SELECTION}|--target[ =]\S+|--release|--(?:include-)?ignored|--examples|--benches"
_NEXTEST_SETTINGS = ".config/nextest.toml"
_NEXTEST_PROFILE = "baseline-gate"
_RUSTFMT_SETTINGS = ("rustfmt.toml", ".rustfmt.toml")
# Stable rustfmt ignores any other option, and would then object to code that the project's own has formatted.
_STABLE_RUSTFMT = re.compile(
    r"\w+_width|short_array_element_width_threshold|edition|style_edition|hard_tabs|tab_spaces|newline_style"
    r"|use_small_heuristics|reorder_(?:imports|modules)|remove_nested_parens|match_arm_leading_pipes|merge_derives"
    r"|fn_(?:params|args)_layout|match_block_trailing_comma|use_(?:try|field_init)_shorthand|force_explicit_abi"
)


@dataclass(frozen=True)
class _Cargo:
    """Writes commands over the whole workspace that leave the lock file as it is."""

    locked: bool
    selection: Sequence[str]

    def call(self, subcommand: str, *options: str) -> str:
        return command("cargo", subcommand, "--workspace", "--locked" if self.locked else "", *self.selection, *options)

    def script(self, commands: str) -> str:
        return commands if self.locked else _LEAVE_NO_LOCK + commands


def recipe(project: Project) -> Recipe | None:
    if not project.has("Cargo.toml"):
        return None
    workspace = Workspace(project)
    members = [folder for folder in workspace.members if folder]
    if project.folder and not _has_tests(project):  # such a crate is often built for another target only
        return Recipe("cargo", [], unverified=["The crate has no tests, and is not built."], covers=members)
    own_tests = own_commands(project, rf"{_CARGO} (?:test|nextest run)")
    cargo = _Cargo(project.has("Cargo.lock"), _selection(workspace, own_tests))
    wants_nextest = project.has(_NEXTEST_SETTINGS) or any(" nextest " in own.text for own in own_tests)
    nextest = wants_nextest and bool(project.which("cargo-nextest"))
    coverage = f"{project.scratch}/cargo-lcov.info" if project.which("cargo-llvm-cov") else ""

    checks = [CheckSpec("build", cargo.script(cargo.call("build")))]
    checks += _nextest(workspace, cargo, coverage) if nextest else [_cargo_test(workspace, cargo, coverage)]
    if coverage and not own_commands(project, rf"{_CARGO} (?:llvm-cov|tarpaulin)"):
        checks = [check._replace(adds_coverage=True) for check in checks]
    components, unverified = ["clippy"], []
    if _uses_clippy(project):
        # Without --keep-going, a denied lint would hide what the other crates hold.
        clippy = cargo.call("clippy", "--all-targets --keep-going --message-format=json")
        checks.append(CheckSpec("lint", cargo.script(clippy)))
    if project.has(*_RUSTFMT_SETTINGS) or own_commands(project, rf"{_CARGO} fmt"):
        if reason := _why_no_rustfmt(project):
            unverified.append(f"The gate does not run rustfmt, since {reason}.")
        else:
            checks.append(CheckSpec("lint", "cargo fmt --all --check", name="format"))
            components.append("rustfmt")
    if wants_nextest and not nextest:
        unverified.append("cargo-nextest is not on the PATH, so the tests run with `cargo test`.")
    if coverage and workspace.has_doctests:
        unverified.append("Coverage does not count what doctests run.")
    return Recipe(
        "cargo",
        checks,
        setup=_nextest_setup(project) if nextest else "",
        toolchains=_toolchains(components, nextest=nextest, llvm_cov=bool(coverage)),
        unverified=[*unverified, *not_run_lines(_left_out(project, own_tests, cargo))],
        covers=members,
        programs=["cargo"],
    )


def _has_tests(project: Project) -> bool:
    return any(
        re.search(r"#\[(?:\w+::)*test\b|//[/!] ?```", project.text(path)) for path in project.matching(r".*\.rs")
    )


def _selection(workspace: Workspace, own_tests: Sequence[OwnCommand]) -> list[str]:
    """The features and exclusions that all of the project's own test commands have."""
    options = shared_options(own_tests, _SELECTION)
    project = workspace.project
    roots = project.text(*project.matching(r"(?:.*/)?src/(?:lib|main)\.rs")) if options else ""
    if re.search(r"cfg_attr\([^\]]*\bfeature\s*=[^\]]*\bfeature\(", roots) and not _is_nightly(project):
        return [option for option in options if option.startswith("--exclude")]  # a feature needs another compiler
    for option in options:
        flag, *values = re.split(r"[ =,]", option)
        if flag in ("--features", "-F") and not {value.rpartition("/")[2] for value in values} <= workspace.features:
            return []  # those commands run in another folder
    return options


def _cargo_test(workspace: Workspace, cargo: _Cargo, coverage: str) -> CheckSpec:
    # Cargo names each target on stderr, and the harness its tests on stdout.
    test = cargo.call("test", "--no-fail-fast")
    rerun = cargo.script(f"{test} {{tests}} 2>&1")
    if not coverage:
        return CheckSpec("tests", cargo.script(f"{test} 2>&1"), rerun=rerun)
    run = cargo.call("llvm-cov", _coverage_options(coverage), "2>&1")
    if workspace.has_doctests:  # which llvm-cov runs only with a nightly compiler
        run = f'status=0; {run} || status=$?; {test} --doc 2>&1; exit "$status"'
    return CheckSpec("tests", cargo.script(run), [coverage], rerun)


def _nextest(workspace: Workspace, cargo: _Cargo, coverage: str) -> list[CheckSpec]:
    project = workspace.project
    folder = table(toml_table(project.text(_NEXTEST_SETTINGS)), "store").get("dir")
    reports = [f"{folder or 'target/nextest'}/{_NEXTEST_PROFILE}/junit.xml"]
    profile = f'--tool-config-file "baseline-gate:$PWD/{project.scratch}/nextest.toml" --profile {_NEXTEST_PROFILE}'
    run = cargo.call("nextest run", profile, "--no-fail-fast --no-tests=pass")
    rerun = cargo.script(f"{run} {{tests}}")
    if coverage:
        run = cargo.call("llvm-cov nextest", profile, "--no-tests=pass", _coverage_options(coverage))
        reports.append(coverage)
    checks = [CheckSpec("tests", cargo.script(run), reports, rerun)]
    if workspace.has_doctests:  # nextest does not run them
        test = cargo.call("test", "--no-fail-fast")
        run, rerun = cargo.script(f"{test} --doc 2>&1"), cargo.script(f"{test} {{tests}} 2>&1")
        checks.append(CheckSpec("tests", run, rerun=rerun, name="doctests"))
    return checks


def _nextest_setup(project: Project) -> str:
    """A profile that adds a report to the project's default one."""
    return f"""echo 'profile.{_NEXTEST_PROFILE}.junit.path = "junit.xml"' > {project.scratch}/nextest.toml"""


def _coverage_options(report: str) -> str:
    """The report is written after a failing test too, and `cfg(coverage)` does not change which code is built."""
    return f"--ignore-run-fail --no-cfg-coverage --lcov --output-path {report}"


def _uses_clippy(project: Project) -> bool:
    if "clippy" in project.text("Cargo.toml", "rust-toolchain.toml") or project.has("clippy.toml", ".clippy.toml"):
        return True
    return bool(project.which("cargo-clippy"))


def _why_no_rustfmt(project: Project) -> str | None:
    if not project.which("cargo-fmt"):
        return "it is not on the PATH"
    options = toml_table(project.text(*_RUSTFMT_SETTINGS))
    unstable = [name for name in options if name == "comment_width" or not _STABLE_RUSTFMT.fullmatch(name)]
    if unstable and not _is_nightly(project):
        return f"its option `{unstable[0]}` needs a nightly toolchain"
    return None


def _is_nightly(project: Project) -> bool:
    return "nightly" in project.text("rust-toolchain.toml", "rust-toolchain")


def _left_out(project: Project, own_tests: Sequence[OwnCommand], cargo: _Cargo) -> list[OwnCommand]:
    further = [own for own in own_tests if not set(own.options(_FURTHER)) <= set(cargo.selection)]
    others = rf"{_CARGO} (?:miri test|hack|doc|deny|audit|semver-checks|udeps|machete)|cross test|wasm-pack test"
    return [*further, *own_commands(project, others)]


def _toolchains(components: Sequence[str], *, nextest: bool, llvm_cov: bool) -> list[Toolchain]:
    # GitHub's runners have rustup, which takes the version from the project's folder.
    rustup = command("rustup component add", *components, "llvm-tools" if llvm_cov else "")
    programs = [name for name, used in (("cargo-nextest", nextest), ("cargo-llvm-cov", llvm_cov)) if used]
    return [
        Toolchain(run=rustup, in_project_folder=True),
        *(Toolchain(run=f"cargo install --locked {program}") for program in programs),
    ]
