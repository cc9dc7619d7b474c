"""What every flow is given: the settings, the log and the clients."""

import os
import traceback
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from baseline_gate.action.children import make_host
from baseline_gate.action.settings import Inputs, Runner, read_inputs, read_runner
from baseline_gate.github.api import Api
from baseline_gate.github.console import Console
from baseline_gate.github.faults import ApiError, Patience
from baseline_gate.github.redaction import Secrets
from baseline_gate.github.transfer import Transfer
from baseline_gate.github.values import Attempt
from baseline_gate.model.errors import Cancelled, GateError
from baseline_gate.workspace.host import Host

CANCELLED = "The run was cancelled. Run it again."


@dataclass(frozen=True, kw_only=True)
class Target:
    """Where a verdict goes."""

    commit: str
    context: str
    attempt: Attempt  # the run that measures, or measured
    pull: int | None = None
    base_branch: str | None = None
    read_only: bool = False  # GitHub may withhold write access, whatever the workflow asks for
    relayed: bool = False  # another run measured


@dataclass(frozen=True)
class Job:
    runner: Runner
    inputs: Inputs
    bad_inputs: str | None
    secrets: Secrets
    console: Console
    patience: Patience

    @property
    def token(self) -> str:
        return self.inputs.github_token.get_secret_value()

    @property
    def attempt(self) -> Attempt:
        return Attempt(self.runner.run_id, self.runner.run_attempt)

    @cached_property
    def api(self) -> Api:
        return Api(self.runner.api_url, self.runner.repository, self.token, self.patience)

    @cached_property
    def transfer(self) -> Transfer:
        return Transfer(self.runner.api_url, self.runner.repository, self.token, self.patience)

    @cached_property
    def host(self) -> Host:
        return make_host(os.environ, self.runner, self.secrets, self.console)

    @contextmanager
    def tolerating(self, *, read_only: bool = False) -> Iterator[None]:
        """For a part of publishing, whose failure must not cost the other parts."""
        try:
            yield
        except GateError as error:
            self.warn(error, read_only=read_only)

    def warn(self, problem: GateError | str, *, read_only: bool = False) -> None:
        if read_only and isinstance(problem, ApiError) and problem.denied:
            self.console.say(f"Could not {problem.doing} with a read-only token. The `workflow_run` workflow does it.")
        else:
            self.console.annotate("warning", str(problem), title=self.inputs.name)

    def explain(self, error: BaseException) -> str:
        if isinstance(error, Cancelled):
            return CANCELLED
        if isinstance(error, GateError):
            return self.secrets.redact(str(error))
        self.console.say("".join(traceback.format_exception(error)))
        cause = self.secrets.redact(f"{type(error).__name__}: {error}")
        return f"The gate crashed ({cause}). The log has the traceback for a bug report."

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
    secrets = Secrets(
        token.get_secret_value() for token in (inputs.github_token, runner.runtime_token, runner.id_token)
    )
    patience = Patience(timeout=runner.api_timeout, first_wait=runner.retry_seconds)
    return Job(runner, inputs, bad_inputs, secrets, Console(secrets), patience)
