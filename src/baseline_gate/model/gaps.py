"""What a check that ran to its end still left unknown."""

from typing import Literal, NamedTuple

# "cut": the tool shows only a part of what it found.
# "incomplete": the tool's report says that its analysis failed, in whole or in part.
# "never-ran": a part of the command did not start, because an earlier part failed.
# "may-not-have-run": the same, where the output does not show which part failed.
# "ambiguous": a coverage report has a path that fits several files.
GapKind = Literal["cut", "incomplete", "never-ran", "may-not-have-run", "ambiguous"]


class Gap(NamedTuple):
    kind: GapKind
    message: str  # a clause without a full stop, which follows the check's name and a colon

    @property
    def hides_findings(self) -> bool:
        """Whether the check is known to have left problems unreported, or not to have looked for them."""
        return self.kind in ("cut", "incomplete", "never-ran")
