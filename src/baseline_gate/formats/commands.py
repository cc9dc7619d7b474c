"""Which programs write which format, and how package managers and make say what they run."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

_RUFF_CHECK = r"ruff(?!\s+format)"
_RUFF_FORMAT = r"ruff\s+format"
_GOLANGCI = "golangci-lint"
# Format -> the pattern of a program that prints it.
_WRITERS = {
    "mypy-text": r"d?mypy",
    "mypy-json": r"d?mypy",
    "tsc-text": r"(?:\w+-)*tsc|tsgo|msbuild|dotnet",
    "gcc-text": r"g?cc|[cg]\+\+|clang(?:\+\+|-tidy)?|cppcheck|javac|shellcheck|clippy|cmake\s+--build|ninja",
    "flake8-text": rf"flake8|pylint|pycodestyle|{_RUFF_CHECK}",
    "ruff-text": _RUFF_CHECK,
    "ruff-json": _RUFF_CHECK,
    "ruff-format-text": _RUFF_FORMAT,
    "go-vet-text": rf"go\s+(?:vet|build)|staticcheck|{_GOLANGCI}",
    "golangci-text": _GOLANGCI,
    "rubocop-text": "rubocop",
    "black-text": "black",
    "prettier-text": "prettier",
    "rustfmt-text": r"rustfmt|cargo\s+fmt",
    "format-diff": rf"black|gofmt|gofumpt|goimports|yapf|{_RUFF_FORMAT}",
    "pyright-text": r"(?:based)?pyright",
    "eslint-text": r"eslint|stylelint|yamllint",
    "eslint-json": "eslint",
    "biome-text": "biome",
    "pylint-json": "pylint",
    "clippy-json": r"clippy|cargo\s+(?:check|build)",
    "sarif": r"sarif",
    "checkstyle": r"checkstyle",
    "junit-lint": r"junit(?:-xml)?",
}
_SCRIPT_NAME = re.compile(r"> (?:\S+@\S* )?(?P<name>[\w:.-]+)(?: /\S+)?")
_SCRIPT_CALL = re.compile(r"(?:npm|pnpm|yarn|bun)(?: run(?:-script)?)?(?: --?[\w-]+)* (?P<name>[\w:.-]+)")
_MAKE_FAILURE = re.compile(r"g?make(?:\[\d+\])?: \*\*\* \[(?P<file>[^:\]]+):(?P<line>\d{1,9}): (?P<target>.+)\] Error")
_MAKE_GOES_ON = re.compile(r"g?make(?:\[\d+\])?: Target .* not remade because of errors")


def may_write(command: str, format_name: str) -> bool:
    """Whether a command names a program that prints the format, or asks for it."""
    pattern = _WRITERS.get(format_name)
    return bool(pattern and re.search(rf"(?<![\w.-])(?:{pattern})(?![\w./-])", command))


def is_known(command: str) -> bool:
    """Whether a command names any program whose format the gate reads."""
    return any(may_write(command, name) for name in _WRITERS)


def script_called(command: str) -> str | None:
    """The name of the package's script that a command runs."""
    found = _SCRIPT_CALL.match(command)
    return found["name"] if found else None


class MakeFailure(NamedTuple):
    file: str
    line: int
    target: str


@dataclass
class Echoes:
    """What the output shows of the commands behind a script or a make target."""

    scripts: dict[str, str] = field(default_factory=dict)  # a package's script, by name -> its command
    unnamed: list[str] = field(default_factory=list)  # the commands of scripts that were announced without a name
    make_failure: MakeFailure | None = None  # the last one, which is the outermost
    make_went_on: bool = False  # it was told to keep going after a failure

    def add(self, lines: Iterable[str]) -> None:
        for previous, line in _announcements(lines):
            name = _SCRIPT_NAME.fullmatch(previous)
            failure = _MAKE_FAILURE.match(line)
            if line.startswith("> ") and name:
                self.scripts.setdefault(name["name"], line[2:])
            elif line.startswith("$ "):
                self.unnamed.append(line[2:])
            elif failure:
                self.make_failure = MakeFailure(failure["file"], int(failure["line"]), failure["target"])
            elif _MAKE_GOES_ON.match(line):
                self.make_went_on = True


def _announcements(lines: Iterable[str]) -> Iterator[tuple[str, str]]:
    previous = ""
    for line in lines:
        if line.startswith(("> ", "$ ", "make", "gmake")):
            yield previous, line
        previous = line
