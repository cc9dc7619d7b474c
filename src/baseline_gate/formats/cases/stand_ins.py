"""Cases that runners make up, which no test of the source defines."""

import re

# A hook or a fixture that failed, in the names of mocha, JUnit, unittest and Go.
_HOOK = re.compile(
    r'.*"(?:before|after) (?:all|each)" hook\b.*'
    r"|(?:initializationError|executionError|classMethod|TestMain)(?:\(\))?"
    r"|(?:setUp|tearDown)(?:Class|Module)(?: \(.*\))?",
    re.DOTALL,
)
_SUBTEST = re.compile(r"(test\w*) [\[(].*[\])]", re.DOTALL)  # unittest lists a subTest only while it fails
_GO_FRAMING = re.compile(r"\s*(?:Failed|=== [A-Z]+ .*|--- [A-Z]+: .*|)")
_NODE_ECHO = re.compile(r"\d+ subtests? failed")


def is_hook(name: str) -> bool:
    return bool(_HOOK.fullmatch(name))


def subtest_owner(name: str) -> str | None:
    """The test that a failed subTest's case stands for, if the name is of that kind."""
    found = _SUBTEST.fullmatch(name)
    return found[1] if found else None


def only_echoes(detail: str) -> bool:
    """Whether a parent's failure says no more than that a subtest failed."""
    return bool(_NODE_ECHO.match(detail)) or all(map(_GO_FRAMING.fullmatch, detail.splitlines()))
