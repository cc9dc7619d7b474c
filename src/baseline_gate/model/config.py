"""The shape of `baseline-gate.toml`."""

import hashlib
import re
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, ValidationInfo, model_validator

from baseline_gate.model.words import nearest

FILE_NAME = "baseline-gate.toml"
SETUP = "setup"  # the name under which a failed `setup` or `clean` command is reported

Kind = Literal["build", "tests", "types", "lint", "probes"]
KINDS: tuple[Kind, ...] = get_args(Kind)  # in running order
FailOn = Literal["critical", "warning"]

_LEADING_CD = re.compile(r"\s*\(?\s*cd\s+['\"]?([\w./@+ -]+?)['\"]?\s*(?:&&|;|\n)")


def is_markdown(name: str) -> bool:
    return name.lower().endswith((".md", ".markdown"))


def entered_folder(command: str) -> str:
    """The folder of the `cd` that opens a command; empty if there is none."""
    entered = _LEADING_CD.match(command)
    return entered[1] if entered else ""


def sub_project(name: str, command: str | None) -> str:
    """The folder of a check that is named NAME:FOLDER and starts there; empty for any other check."""
    folder = name.partition(":")[2]
    return folder if folder == entered_folder(command or "") else ""


def _command(text: str) -> str:
    if not text.strip() or "\0" in text:
        raise ValueError("write a shell command here, or remove the key")
    return text


def _rule_id(text: str, info: ValidationInfo) -> str:
    """Check an id against the validation's context. The rules lie in a layer above, so the caller passes their ids."""
    rule_ids = info.context
    if rule_ids and text not in rule_ids:
        raise ValueError(f"unknown rule id; did you mean '{nearest(text, rule_ids)}'?")
    return text


def _pattern(text: str) -> str:
    try:
        re.compile(text)
    except re.error as error:
        raise ValueError(f"not a regular expression ({error})") from None
    return text


def _glob(text: str) -> str:
    from pathspec import GitIgnoreSpec  # slow to load, and most configurations have no glob

    try:
        GitIgnoreSpec.from_lines([text])
    except ValueError:
        raise ValueError("not a glob; write it as in .gitignore, such as src/**") from None
    return text


def _listed(value: object) -> object:
    return [value] if isinstance(value, str) else value


Command = Annotated[str, AfterValidator(_command)]
Text = Annotated[str, Field(min_length=1)]
Texts = Annotated[tuple[Text, ...], BeforeValidator(_listed, json_schema_input_type=Text | list[Text])]
Glob = Annotated[Text, AfterValidator(_glob)]
Globs = Annotated[tuple[Glob, ...], BeforeValidator(_listed, json_schema_input_type=Text | list[Text])]
Patterns = Annotated[tuple[Annotated[str, AfterValidator(_pattern)], ...], BeforeValidator(_listed)]
Points = Annotated[float, Field(ge=0, le=100, strict=True)]
Count = Annotated[int, Field(ge=1, strict=True)]
Amount = Annotated[int, Field(ge=0, strict=True)]

_PROBE_KEYS = {"cases", "score", "repeat", "retries", "resample", "score_floor", "masks", "jobs"}


class _Table(BaseModel):
    model_config = ConfigDict(
        frozen=True, extra="forbid", allow_inf_nan=False, alias_generator=lambda name: name.replace("_", "-")
    )


class Check(_Table):
    """A command and its reports."""

    kind: Kind = Field(default="build", description="What the check is. Defaults to its name, if that is a kind.")
    run: Command | None = Field(
        default=None, description="The command. Leave it out if an earlier step made the reports."
    )
    reports: Texts = Field(
        default=(), description="Globs of report files; each must match. Default: the command's output."
    )
    rerun: Command | None = Field(
        default=None, description="Runs some tests only; `{tests}` is the shell-quoted selection."
    )
    runner: Text | None = Field(default=None, description="The test runner's name, where a script hides it.")
    quick: Command | None = Field(default=None, description="Replaces `run` under `check --quick`.")
    timeout: float = Field(default=3600, gt=0, strict=True, description="Seconds; for probes, per case.")
    paths: Globs = Field(default=(), description="The check runs only when a file that matches one of these changes.")
    cases: Text | None = Field(default=None, description="Probes: a JSON Lines file, a checklist or an oracle.")
    score: Command | None = Field(
        default=None, description="Probes: gets a case and its output as JSON, prints a number."
    )
    repeat: Count = Field(default=1, description="Probes: independent runs of each case, to begin with.")
    retries: Amount = Field(default=3, description="Probes: further tries of a case that crashes or is rate-limited.")
    resample: Amount = Field(
        default=1000, description="Probes: the most extra calls in a run, to tell noise from change; 0 for none."
    )
    score_floor: float | None = Field(default=None, strict=True, description="Probes: a score below it fails the case.")
    masks: Patterns = Field(
        default=(), description="Probes: regular expressions that are blanked before outputs are compared."
    )
    jobs: Count | None = Field(default=None, description="Probes: cases that run at once. Default: one per core.")

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        stray = [key.replace("_", "-") for key in self.model_fields_set & _PROBE_KEYS]
        if self.kind != "probes" and stray:
            raise ValueError(f"'{min(stray)}' belongs to probes; add kind = \"probes\" or remove it")
        if self.kind == "probes" and not (self.cases or self.reports):
            raise ValueError("probes need 'cases' (a file of cases) or 'reports' (a harness's results)")
        if not (self.run or self.reports or self.cases):
            raise ValueError("add 'run' (a command) or 'reports' (files that an earlier step made)")
        if self.score_floor is not None and not (self.score or self.reports):
            raise ValueError("'score-floor' needs scores; add 'score' (a command), or remove it")
        if self.rerun and "{tests}" not in self.rerun:
            raise ValueError("'rerun' needs {tests} where the selection goes")
        return self

    @property
    def folder(self) -> str:
        """The folder that the command first changes to, if it does."""
        return entered_folder(self.run or "")

    @property
    def runnable(self) -> bool:
        """Whether the gate can measure it itself, and so on any commit."""
        names_commands = is_markdown(self.cases or "")  # a checklist or an oracle
        return bool(self.run or names_commands or (self.cases and not self.reports))


class Policy(_Table):
    """How findings are graded. Always read from the base commit."""

    preset: Literal["agents"] | None = Field(
        default=None, description="`agents` makes the shortcuts to a green status hold until a person accepts them."
    )
    fail_on: FailOn = Field(default="critical", description="The lowest severity that holds a change.")
    missing_baseline: Literal["measure", "first-run", "fail"] = Field(
        default="measure", description="What to do when the base has no stored snapshot."
    )
    strict: bool = Field(default=False, strict=True, description="Old failing tests and old errors block too.")
    coverage_tolerance: Points = Field(default=1.0, description="A drop up to this many points is only shown.")
    coverage_limit: Points = Field(default=2.0, description="A drop of this many points or more is critical.")
    patch_coverage: Points = Field(default=80.0, description="The share of changed lines that tests must run.")
    pinned: Texts = Field(default=(), description="Globs of test ids that must exist and pass.")
    retired: Texts = Field(default=(), description="Ids of fail-class probes that may now change or go.")
    score_drift: float | None = Field(
        default=None, ge=0, strict=True, description="A probe's score may move by this much. Default: by the scale."
    )
    score_drift_cases: Count = Field(default=2, description="This many probes must move further for `score-drifted`.")
    investigate_seconds: float = Field(
        default=120, ge=0, strict=True, description="The budget for investigating tests; 0 for none."
    )
    mutation_seconds: float = Field(
        default=0, ge=0, strict=True, description="The budget for mutants of the changed lines; 0 for none."
    )
    comment_template: Text | None = Field(
        default=None, description="A Jinja template that replaces the comment's layout."
    )
    severity: dict[Annotated[str, AfterValidator(_rule_id)], Literal["critical", "warning", "note", "off"]] = Field(
        default={}, description="Rule id to `critical`, `warning`, `note` or `off`."
    )
    contracts: dict[Glob, Text] = Field(
        default={}, description="Path glob to the architecture document that covers it."
    )


class Config(_Table):
    """The configuration of baseline-gate."""

    setup: Command | None = Field(default=None, description="Runs once per tree, before the checks.")
    clean: Command | None = Field(default=None, description="Clears caches before `setup`; skipped by `check --quick`.")
    jobs: Count = Field(default=1, description="Checks that may run side by side, once the builds are done.")
    checks: dict[Text, Check] = Field(default={}, description="The checks, by name.")
    policy: Policy = Field(default=Policy(), description="How findings are graded.")

    @model_validator(mode="before")
    @classmethod
    def _kinds_follow_names(cls, data: Any) -> Any:
        if not isinstance(data, dict) or not isinstance(data.get("checks"), dict):
            return data
        checks = {
            name: {"kind": name, **table} if name in KINDS and isinstance(table, dict) else table
            for name, table in data["checks"].items()
        }
        return {**data, "checks": checks}

    def ordered(self) -> dict[str, Check]:
        return dict(sorted(self.checks.items(), key=lambda item: KINDS.index(item[1].kind)))

    def builds(self) -> list[str]:
        """The checks that every other one may depend on."""
        return [name for name, check in self.checks.items() if check.kind == "build" and check.run and not check.paths]

    def fingerprint(self, name: str) -> str:
        """A hash of the settings that shape the check's result."""
        shape = self.checks[name].model_dump_json(
            exclude={"rerun", "runner", "quick", "timeout", "paths", "jobs", "retries", "resample"},
            exclude_defaults=True,
            by_alias=True,
        )
        return hashlib.sha256(f"{self.setup}\0{shape}".encode()).hexdigest()[:12]
