"""What the runner tells the action: its inputs, and where and why it runs."""

import re
from pathlib import Path
from typing import Annotated, Any
from urllib.parse import urlsplit

from pydantic import AfterValidator, AliasChoices, BeforeValidator, Field, SecretStr, ValidationError
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from baseline_gate.model.errors import GateError

BRANCH_SUFFIX = "/branch"


def _name(text: str) -> str:
    if not text.isprintable() or not 0 < len(text) <= 100 or text.lower().endswith(BRANCH_SUFFIX):
        raise ValueError(f"use up to 100 characters on one line, not ending in '{BRANCH_SUFFIX}'")
    return text


def _package(text: str) -> str:
    # To apt-get a leading "-" is an option, and a trailing one means "remove".
    if not re.fullmatch(r"[a-z0-9][a-z0-9+.-]*[a-z0-9+](:[a-z0-9]+)?(=[A-Za-z0-9.+~:-]*[A-Za-z0-9+~])?", text):
        raise ValueError(f"{text!r} is not a Debian package name; separate names with spaces")
    return text


def _split(separator: str) -> BeforeValidator:
    def parts(value: object) -> object:
        if not isinstance(value, str):
            return value
        return [part.strip() for part in re.split(separator, value) if part.strip()]

    return BeforeValidator(parts)


def _input(name: str, default: Any) -> Any:
    """An input's field. The runner keeps the hyphens in its name, and a composite action's shell cannot."""
    variable = f"INPUT_{name.upper()}"
    return Field(default, validation_alias=AliasChoices(variable, variable.replace("-", "_")))


_Package = Annotated[str, AfterValidator(_package)]


class _Environment(BaseSettings):
    # The runner sets every declared input, to "" where it has no value.
    model_config = SettingsConfigDict(frozen=True, env_ignore_empty=True, extra="ignore", str_strip_whitespace=True)


class Inputs(_Environment):
    github_token: SecretStr = _input("github-token", SecretStr(""))
    config: str | None = _input("config", None)
    name: Annotated[str, AfterValidator(_name)] = _input("name", "baseline-gate")
    working_directory: str = _input("working-directory", ".")
    build_command: str | None = _input("build-command", None)
    test_command: str | None = _input("test-command", None)
    # Commas inside braces belong to a glob.
    reports: Annotated[tuple[str, ...], NoDecode, _split(r"\n|,(?![^{]*\})")] = _input("reports", ())
    apt_packages: Annotated[tuple[_Package, ...], NoDecode, _split(r"[\s,]")] = _input("apt-packages", ())
    fail_step: bool = _input("fail-step", True)


class RunnerEnvironment(_Environment):
    """The runner's variables. No default names a real host, so outside a workflow the action calls no one."""

    model_config = SettingsConfigDict(env_prefix="GITHUB_")

    event_name: str
    event_path: Path
    repository: str = Field(pattern=r"^[^/\s]+/[^/\s]+$")
    repository_owner_id: str = ""
    sha: str = Field(pattern=r"^[0-9a-f]{40,64}$")
    ref: str = ""
    run_id: int
    run_attempt: int = 1
    actor: str = ""
    api_url: str = Field(pattern=r"^https?://")
    server_url: str = Field(pattern=r"^https?://")
    workspace: Path
    output: Path | None = None
    step_summary: Path | None = None
    action_repository: str | None = None
    action_ref: str | None = None
    results_url: str | None = Field(None, validation_alias="ACTIONS_RESULTS_URL")
    runtime_token: SecretStr = Field(SecretStr(""), validation_alias="ACTIONS_RUNTIME_TOKEN")
    id_token: SecretStr = Field(SecretStr(""), validation_alias="ACTIONS_ID_TOKEN_REQUEST_TOKEN")
    stage: Path | None = Field(None, validation_alias="BASELINE_GATE_STAGE")
    retry_seconds: float = Field(1.0, ge=0, le=60, validation_alias="BASELINE_GATE_RETRY_SECONDS")
    api_timeout: int = Field(15, ge=1, validation_alias="BASELINE_GATE_API_TIMEOUT")

    @property
    def repository_url(self) -> str:
        return f"{self.server_url.rstrip('/')}/{self.repository}"

    @property
    def docs_url(self) -> str | None:
        if not (self.action_repository and self.action_ref):
            return None
        return f"{self.server_url.rstrip('/')}/{self.action_repository}/blob/{self.action_ref}/docs"

    @property
    def offers_artifacts(self) -> bool:
        """Whether the host has the artifact service. An Enterprise Server speaks an older protocol."""
        host = urlsplit(self.server_url).hostname or ""
        return host in ("github.com", "localhost", "127.0.0.1") or host.endswith((".ghe.com", ".localhost"))


def read_runner() -> RunnerEnvironment:
    try:
        return RunnerEnvironment()  # type: ignore[call-arg]
    except ValidationError as error:
        names = [str(found["loc"][0]) for found in error.errors()]
        variables = ", ".join(name if name.isupper() else f"GITHUB_{name.upper()}" for name in names)
        raise GateError(
            f"Missing or invalid: {variables}. `baseline-gate action` runs as a step of a GitHub workflow; "
            "elsewhere, use `baseline-gate check`."
        ) from None


def read_inputs() -> tuple[Inputs, str | None]:
    """The inputs and what is wrong with them. Defaults stand in for invalid ones, so that the error can be posted."""
    try:
        return Inputs(), None
    except ValidationError as error:
        invalid = {str(found["loc"][0]): found["msg"].removeprefix("Value error, ") for found in error.errors()}
    defaults, problems = {}, []
    for variable, why in invalid.items():
        field = variable.lower().removeprefix("input_").replace("-", "_")
        name = field.replace("_", "-")
        defaults[f"INPUT_{name.upper()}"] = Inputs.model_fields[field].default
        advice = "write true or false" if field == "fail_step" else why
        problems.append(f"The input `{name}` is invalid: {advice}.")
    return Inputs(**defaults), " ".join(problems)
