"""What every flow is given: the settings, the log and the clients."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from baseline_gate.action.children import make_host
from baseline_gate.action.settings import Inputs, RunnerEnvironment, read_inputs, read_runner
from baseline_gate.github.api import Api
from baseline_gate.github.console import Console
from baseline_gate.github.faults import ApiError, RetryPolicy
from baseline_gate.github.redaction import Secrets
from baseline_gate.github.transfer import ArtifactClient
from baseline_gate.github.values import RunAttempt
from baseline_gate.model.errors import GateError, error_message
from baseline_gate.model.secrets import SecretValues
from baseline_gate.workspace.host import Host


@dataclass(frozen=True, kw_only=True)
class Target:
    """Where a verdict goes."""

    commit: str
    context: str
    attempt: RunAttempt  # the run that measures, or measured
    pull: int | None = None
    base_branch: str | None = None
    head_repository: int | None = None
    competes: bool = False  # other runs on this commit may have judged a newer test merge
    read_only: bool = False  # GitHub may withhold write access, whatever the workflow asks for
    relayed: bool = False  # another run measured


@dataclass(frozen=True)
class Job:
    """One run of the action."""

    runner: RunnerEnvironment
    inputs: Inputs
    bad_inputs: str | None  # what is wrong with the inputs
    secrets: Secrets
    console: Console
    retries: RetryPolicy

    @property
    def token(self) -> str:
        return self.inputs.github_token.get_secret_value()

    @property
    def attempt(self) -> RunAttempt:
        return RunAttempt(self.runner.run_id, self.runner.run_attempt)

    @cached_property
    def api(self) -> Api:
        return Api(self.runner.api_url, self.runner.repository, self.token, self.retries)

    @cached_property
    def artifacts(self) -> ArtifactClient:
        return ArtifactClient(self.runner.api_url, self.runner.repository, self.token, self.retries)

    @cached_property
    def host(self) -> Host:
        return make_host(os.environ, self.runner, self.inputs.working_directory, self.secrets, self.console)

    @contextmanager
    def warning_on_error(self, *, read_only: bool = False) -> Iterator[None]:
        """Turns an error into a warning, so that one part of publishing cannot cost the other parts."""
        try:
            yield
        except GateError as error:
            self.warn(error, read_only=read_only)

    def warn(self, problem: GateError | str, *, read_only: bool = False) -> None:
        if read_only and isinstance(problem, ApiError) and problem.denied:
            self.console.say(
                f"Could not {problem.operation} with a read-only token. The `workflow_run` workflow does it."
            )
        else:
            self.console.annotate("warning", str(problem), title=self.inputs.name)

    def explain(self, error: BaseException) -> str:
        """The message for an error, with no token in it."""
        return self.secrets.redact(error_message(error, self.console.say))

    def set_outputs(self, outputs: Mapping[str, object]) -> None:
        self._write(self.runner.output, "a", "".join(f"{name}={value}\n" for name, value in outputs.items()))

    def set_summary(self, text: str) -> None:
        self._write(self.runner.step_summary, "w", text)

    def _write(self, path: Path | None, mode: str, text: str) -> None:
        if path is None:
            return
        try:
            with path.open(mode, encoding="utf-8", errors="replace") as file:
                file.write(text)
        except OSError as error:
            self.warn(f"Could not write {path}: {error.strerror}.")


def read_job() -> Job:
    runner = read_runner()
    inputs, bad_inputs = read_inputs()
    tokens = [token.get_secret_value() for token in (inputs.github_token, runner.runtime_token, runner.id_token)]
    secrets = Secrets(tokens, SecretValues.of(os.environ))
    retries = RetryPolicy(timeout=runner.api_timeout, first_wait=runner.retry_seconds)
    return Job(runner, inputs, bad_inputs, secrets, Console(secrets), retries)
