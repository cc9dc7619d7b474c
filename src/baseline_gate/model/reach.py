"""Which tests run which lines."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True, slots=True)
class Reach:
    """What a traced run showed. Lines are bitmaps, as in coverage, and tests go by their plain ids."""

    tests: Mapping[str, Mapping[str, int]] = field(default_factory=dict)  # path -> test -> the lines that it ran
    shared: Mapping[str, int] = field(default_factory=dict)  # path -> the lines that ran for no single test
    unwatched: frozenset[str] = frozenset()  # tests that may have run any line

    def saw(self, path: str, lines: int) -> bool:
        """Whether any of these lines was seen to run."""
        return any(lines & ran for ran in (self.shared.get(path, 0), *self.tests.get(path, {}).values()))

    def tests_at(self, path: str, lines: int) -> set[str] | None:
        """The tests that may run any of these lines. None if every test may depend on them, as on imported code."""
        if lines & self.shared.get(path, 0):
            return None
        return {test for test, ran in self.tests.get(path, {}).items() if lines & ran} | self.unwatched
