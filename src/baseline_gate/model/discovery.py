"""What discovery knows that a configuration cannot hold."""

from typing import NamedTuple

from baseline_gate.model.config import FILE_NAME


class Obstacle(NamedTuple):
    """Why a project's tests cannot be run as they are, and the configuration that would run them."""

    cause: str  # whole sentences
    lines: str  # of baseline-gate.toml
    folder: str = ""  # of the sub-project that it concerns

    def __str__(self) -> str:
        advice = f"Put lines like these in {FILE_NAME}. `baseline-gate init` starts the file with what was discovered."
        return f"{self.cause}\n{advice}\n\n{self.lines.strip()}"


class Omissions(NamedTuple):
    """What the discovered checks leave out."""

    unverified: tuple[str, ...] = ()  # lines for "Not verified"
    obstacles: tuple[Obstacle, ...] = ()  # with any of these, there is no verdict
