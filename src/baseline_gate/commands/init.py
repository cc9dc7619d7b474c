"""`init`: writes the configuration and the two workflows."""

import json
import os
import posixpath
import re
import tomllib
from collections.abc import Collection
from pathlib import Path

from baseline_gate.formats.config_file import EXAMPLE
from baseline_gate.gate.configuration import discovered_text
from baseline_gate.model.config import FILE_NAME
from baseline_gate.model.errors import ConfigError, GateError
from baseline_gate.render.environment import environment
from baseline_gate.workspace.git import Repo
from baseline_gate.workspace.trees import capture

PLACEHOLDER = "your-org/baseline-gate@main"
_NAME = "baseline-gate"
_USES = re.compile(r"(?P<repository>[\w.-]+/[\w.-]+)(?P<host>/host)?@(?P<ref>[\w./+-]+)", re.ASCII)
_IN_THE_IMAGE = {"python", "uv"}
# What a discovered `setup` calls, beyond its stack's own toolchain.
_INSTALLERS = {"uv": r"uv sync", "corepack": r"pnpm install|yarn install --immutable", "bun": r"bun install"}


def init(repo: Repo, uses: str | None) -> str:
    source = _USES.fullmatch(PLACEHOLDER if uses is None else uses)
    if source is None:
        raise GateError(f"--action {uses} is not of the form OWNER/REPO@REF, such as {PLACEHOLDER}.")
    discovered = discovered_text(capture(repo, untracked=True).tree)
    config = repo.folder / FILE_NAME
    if discovered is None and not config.exists():
        raise ConfigError(
            f"No known test or lint tool was found. Put lines like these in {FILE_NAME}, "
            f"then run `baseline-gate init` again for the workflows:\n\n{EXAMPLE}"
        )
    toolchains = _toolchains(discovered) if discovered else set()
    on_host = bool(source["host"]) or not toolchains or not toolchains <= _IN_THE_IMAGE
    action = f"{source['repository']}{'/host' if on_host else ''}@{source['ref']}"
    name, branch = _gate_name(repo.prefix), _default_branch(repo)
    workflows = _workflows(repo, name, branch, action, toolchains if on_host else ())

    written = {path: _create(path, text) for path, text in ({config: discovered or ""} | workflows).items()}
    lines = [
        ("Wrote {}" if new else "Kept {}, which already exists").format(os.path.relpath(path, repo.folder))
        for path, new in written.items()
    ]
    if any(written[path] for path in workflows):
        lines += ["", *_next_steps(name, branch, action, placeholder=uses is None, toolchains_known=bool(toolchains))]
    return "\n".join(lines)


def _toolchains(discovered: str) -> set[str]:
    table = tomllib.loads(discovered)
    stacks = {check.partition("-")[0] for check in table["checks"]}  # discovery names its checks STACK-KIND
    return stacks | {tool for tool, call in _INSTALLERS.items() if re.search(call, table.get("setup", ""))}


def _gate_name(prefix: str) -> str:
    """Serves as the status context, the workflow's name and its file's name."""
    words = re.findall(r"[^\W_]+", prefix.lower()) or (["folder"] if prefix else [])
    return "-".join([_NAME, *words])[:90]


def _default_branch(repo: Repo) -> str:
    if refs := repo.default_branches():
        return refs[0].removeprefix("refs/remotes/origin/").removeprefix("refs/heads/")
    return repo.ask("symbolic-ref", "--quiet", "--short", "HEAD") or "main"


def _workflows(repo: Repo, name: str, branch: str, action: str, toolchains: Collection[str]) -> dict[Path, str]:
    jinja = environment().overlay(variable_start_string="<<", variable_end_string=">>")  # {{ }} is GitHub's here
    values = {
        "name": _scalar(name),
        "publisher": _scalar(f"{name}-publish"),
        "branch": _scalar(re.sub(r"^!|\+", r"\\\g<0>", branch)),  # `branches` takes patterns
        "uses": action,
        "folder": repo.prefix and _scalar(repo.prefix),
        "toolchains": toolchains,
        "files": {path.name for path in repo.folder.iterdir()},
        "path": lambda file: _scalar(posixpath.join(repo.prefix, file)),
    }
    return {
        repo.root / ".github" / "workflows" / file: jinja.get_template(f"workflows/{template}.yml.j2").render(values)
        for file, template in ((f"{name}.yml", "gate"), (f"{name}-publish.yml", "publish"))
    }


def _scalar(text: str) -> str:
    """Quoted unless YAML is sure to read it as this very string."""
    plain = re.fullmatch(r"(?!(?:true|false|null|yes|no|on|off|y|n|\.inf|\.nan)$)\.?[a-z][\w./-]*", text, re.IGNORECASE)
    return text if plain else json.dumps(text, ensure_ascii=False)


def _create(path: Path, text: str) -> bool:
    if os.path.lexists(path):
        return False
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("x", encoding="utf-8", newline="\n") as file:
            file.write(text)
    except OSError as error:
        raise GateError(f"Cannot write {path}: {error.strerror}.") from None
    return True


def _next_steps(name: str, branch: str, action: str, *, placeholder: bool, toolchains_known: bool) -> list[str]:
    steps = []
    if placeholder:
        steps.append(
            f"Replace the placeholder {action} in the workflows with the repository that holds this action, "
            "or delete them and pass --action OWNER/REPO@REF."
        )
    if not toolchains_known:
        steps.append(f"In {name}.yml, set up the toolchains that your commands need before the gate's step.")
    steps += [
        "Try the commands with `baseline-gate check`.",
        f"Merge these files into {branch}, then make the commit status `{name}` a required check.",
    ]
    return [f"{number}. {step}" for number, step in enumerate(steps, 1)]
