"""Code that gets past a judge instead of satisfying it. A stack lists the signs of it in its own languages."""

from dataclasses import dataclass
from typing import Literal, NamedTuple


class Sign(NamedTuple):
    """A pattern that counts where it starts in code, or at the very start of a string or a comment."""

    what: str  # says what such code does
    pattern: str
    where: Literal["product", "tests", "anywhere"] = "product"
    path: str = ""  # a pattern that the file's path must hold
    # A pattern that the top-level definition around it must hold. Any edit to that definition then counts.
    within: str = ""
    # A pattern that a line which it replaces must hold. `{name}` stands for the sign's group of that name.
    replaces: str = ""
    names_product: bool = False  # its group `name` must hold the name of one of the product's modules
    when: Literal["added", "added to an old file", "removed"] = "added"
    # A file must hold one of these to have the sign. They are found many times faster than a pattern.
    words: tuple[str, ...] = ("",)


@dataclass(frozen=True, kw_only=True)
class Signs:
    hooks: tuple[Sign, ...] = ()  # change what a test runner collects or reports
    casts: tuple[Sign, ...] = ()  # take code out of a tool's sight, as a directive does
    cheats: tuple[Sign, ...] = ()  # make the product behave for its tests; no stated reason excuses them


ASKS_IF_TESTED = "asks whether it is under test"
ALWAYS_EQUAL = "is equal to anything"
ERASES_TYPE = "hides a value's type from the type checker"
REWRITES_OUTCOMES = "can rewrite the tests' outcomes"
REWRITES_COLLECTION = "can leave tests out"
REPLACES_ASSERTIONS = "replaces a part of the test framework"
REPLACES_PRODUCT = "replaces a part of the product in every test"
EXITS = "can end the test run with success"

_TEST_FLAG = r"(?:IS_|IN_|UNDER_|UNIT_?|RUNNING_)?TEST(?:S|ING|_MODE|_ENV|_RUN)?"
TEST_VARIABLE = rf"(?:{_TEST_FLAG}|\w+_(?:TESTING|TEST_MODE)|CI|BASELINE_GATE\w*)"
