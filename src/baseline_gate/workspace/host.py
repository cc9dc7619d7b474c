"""How child processes start, and where progress goes."""

import os
import time
from collections.abc import Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, Protocol

from baseline_gate.model.secrets import SecretValues


class Log(Protocol):
    def say(self, text: str) -> None: ...

    def running(self, label: str) -> AbstractContextManager[object]: ...

    def output(self, text: str) -> None:
        """A command's raw output, as it arrives."""


# Inside a git hook these are set, and would point every git command in another worktree at the user's index.
_HOOK_VARIABLES = ("GIT_DIR", "GIT_INDEX_FILE", "GIT_WORK_TREE", "GIT_PREFIX", "GIT_COMMON_DIR")


@dataclass(frozen=True)
class Host:
    env: Mapping[str, str]
    log: Log
    user: tuple[int, int] | None = None  # uid and gid for children, where that is not the gate's own
    git_credentials: tuple[tuple[str, str], ...] = ()  # git settings for downloads, which commands never get
    started: float = field(default_factory=time.time)  # when this run of the gate began, by the wall clock

    @cached_property
    def secrets(self) -> SecretValues:
        """What commands get and must not be seen to print."""
        return SecretValues.of(self.env)

    def spawn_options(self, extra: Mapping[str, str] | None = None) -> dict[str, Any]:
        """Keyword arguments for `subprocess`."""
        env = {key: value for key, value in self.env.items() if key not in _HOOK_VARIABLES} | dict(extra or {})
        if self.user is None:
            return {"env": env}
        return {"env": env, "user": self.user[0], "group": self.user[1], "extra_groups": []}

    def own(self, path: Path | int) -> None:
        """Hand something that the gate made to the children's user."""
        if self.user is not None:
            os.chown(path, *self.user, follow_symlinks=isinstance(path, int))
