"""Every way to silence a tool that the gate knows. A new one is one row."""

import re
from functools import cache
from typing import Literal, NamedTuple

# "start": it opens a comment. "trailing": also later in a comment that follows code. "code": an annotation.
Where = Literal["start", "trailing", "code"]

SCRIPTS = ("js", "jsx", "mjs", "cjs", "ts", "tsx", "mts", "cts", "vue", "svelte")
# A line that holds a directive has one of these, in lower case.
TRIGGER = re.compile("no(?:qa|sec|lint|sonar|sem|cov|pmd|inspection)|ignore|disable|pragma|mypy|pyright|suppress|excl")

_PYTHON = "py pyi"
_SCRIPT = " ".join(SCRIPTS)
_JVM = "java kt kts scala"
_C = "c h cc cpp cxx hpp"
_OPEN = r"/(?:/++|\*++)[ \t]*"  # a pattern that starts with a literal is searched far faster
_NAMES = r"(?P<codes>[\w@/.-]+(?:[ \t]*,[ \t]*[\w@/.-]+)*)"
_BRACKETS = r"(?:[ \t]*\[(?P<codes>[^\]\n]*)\])?"
_ARGUMENTS = r"\s*\((?P<codes>[^()]{0,2000})\)"
_END = r"(?![\w\"'`-])"
_ANYWHERE = rf"[ \t]*(?P<kind>NOSONAR|nosemgrep){_END}(?::[ \t]*{_NAMES})?"
_UNTIL_CLOSED = r"(?P<codes>(?:(?!\*/|-->)[^\n])*)"

_ROWS: tuple[tuple[str, Where, str], ...] = (
    (
        _PYTHON,
        "trailing",
        rf"#[ \t]*(?P<kind>(?i:(?:(?:ruff|flake8)[:=][ \t]*)?noqa)){_END}"
        r"(?::[ \t]*(?P<codes>[A-Z]+\d+(?:[, \t]+[A-Z]+\d+)*))?",
    ),
    (
        _PYTHON,
        "trailing",
        rf"#[ \t]*(?P<kind>(?:type|pyright|ty|pyrefly):[ \t]*ignore|pyre-(?:ignore|fixme)){_END}{_BRACKETS}",
    ),
    (_PYTHON, "trailing", rf"#[ \t]*(?P<kind>ruff:[ \t]*(?:disable|ignore|file-ignore)){_BRACKETS}"),
    (_PYTHON, "trailing", r"#[ \t]*(?P<kind>(?i:pragma[:\s]?\s*no\s*(?:cover|branch)))(?![`'\"])"),
    (
        _PYTHON,
        "trailing",
        rf"#[ \t]*(?P<kind>(?:pylint|pytype):[ \t]*(?:disable(?:-next)?|skip-file))(?:[ \t]*=[ \t]*{_NAMES})?",
    ),
    (_PYTHON, "trailing", rf"#[ \t]*(?P<kind>nosec){_END}(?::?[ \t]*(?P<codes>B\d+(?:[, \t]+B\d+)*))?"),
    (_PYTHON, "start", r"#[ \t]*(?P<kind>mypy):[ \t]*(?P<codes>(?:ignore|disable|allow|no)[-_][^\n#]*)"),
    (_PYTHON, "start", r"#[ \t]*(?P<kind>pyright):[ \t]*(?P<codes>report\w+)[ \t]*=[ \t]*(?:false|none)"),
    (_SCRIPT, "start", rf"{_OPEN}(?P<kind>(?:es|ox)lint-disable(?:-next)?-line){_END}{_UNTIL_CLOSED}"),
    (_SCRIPT, "start", rf"/\*\s*(?P<kind>(?:es|ox)lint-disable){_END}(?P<codes>[^*>]{{0,2000}})"),
    (
        _SCRIPT,
        "start",
        r"""/\*\s*(?P<kind>eslint)\s+(?P<codes>["']?[\w@/-]+["']?:\s*\[?["']?(?:off|0)\b[^*]{0,2000})""",
    ),
    (_SCRIPT, "start", rf"{_OPEN}(?P<kind>@ts-(?:ignore|expect-error)|\$FlowFixMe){_END}"),
    (_SCRIPT, "start", rf"///?[ \t]*(?P<kind>@ts-nocheck){_END}"),
    (
        _SCRIPT,
        "start",
        rf"{_OPEN}(?P<kind>(?:istanbul|c8|v8|node:coverage) (?:ignore (?:next|if|else|file|start)|disable))",
    ),
    (
        _SCRIPT,
        "start",
        rf"{_OPEN}(?P<kind>biome-ignore(?:-all|-start)?|deno-lint-ignore(?:-file)?|tslint:disable[\w-]*)"
        rf"{_END}(?:[ \t:]{_NAMES})?",
    ),
    ("vue svelte", "start", rf"<!--\s*(?P<kind>eslint-disable[\w-]*|svelte-ignore){_UNTIL_CLOSED}"),
    ("go", "trailing", rf"//[ \t]*(?P<kind>nolint){_END}(?::{_NAMES})?"),
    ("go", "start", rf"//(?P<kind>lint:(?:file-)?ignore|revive:disable[\w-]*)(?:[ :]{_NAMES})?"),
    ("go", "start", rf"{_OPEN}(?P<kind>#nosec|coverage-ignore){_END}(?P<codes>(?:[, ]+G\d+)*)"),
    (_JVM, "code", rf"@(?:[\w.]+\.)?(?P<kind>(?:\w+:)?Suppress(?:Warnings|FBWarnings|Lint)?){_ARGUMENTS}"),
    (_JVM, "start", rf"{_OPEN}(?P<kind>NOPMD|CHECKSTYLE[:.]OFF|\$COVERAGE-OFF\$)"),
    (_JVM, "start", rf"{_OPEN}(?P<kind>ktlint-disable|noinspection){_END}(?:[ \t]+{_NAMES})?"),
    ("rs", "code", rf"#(?P<kind>!?\[(?:cfg_attr\([^\]\n]*?)?(?:allow|expect)){_ARGUMENTS}\)?\]"),
    ("rs", "code", r"#!?\[(?P<kind>coverage\(off\)|cfg\(not\(tarpaulin_include\)\))\]"),
    ("cs", "code", rf"#(?P<kind>pragma warning disable)(?:[ \t]+{_NAMES})?"),
    ("cs", "code", rf"\[(?:[\w.]+\.)?(?P<kind>SuppressMessage|ExcludeFromCodeCoverage)\b(?:{_ARGUMENTS})?"),
    (
        _C,
        "start",
        rf"{_OPEN}(?P<kind>NOLINT(?:NEXTLINE|BEGIN)?|LCOV_EXCL_(?:LINE|START)|cppcheck-suppress)\b(?:{_ARGUMENTS})?",
    ),
    (_C, "code", r'#(?P<kind>pragma (?:GCC|clang) diagnostic ignored) (?P<codes>"[^"\n]*")'),
    ("rb", "trailing", rf"#[ \t]*(?P<kind>(?:rubocop|standard):(?:disable|todo)|:nocov:)(?:[ \t]+{_NAMES})?"),
    (
        "php",
        "start",
        rf"{_OPEN}(?P<kind>phpcs:(?:ignore|disable)|@(?:phpstan-ignore|psalm-suppress|codeCoverageIgnore)[\w-]*)",
    ),
    ("swift", "start", rf"//[ \t]*(?P<kind>swiftlint:disable(?::\w+)?){_UNTIL_CLOSED}"),
    ("dart", "start", rf"//[ \t]*(?P<kind>ignore(?:_for_file)?):[ \t]*{_NAMES}"),
    ("sh bash", "start", rf"#[ \t]*(?P<kind>shellcheck disable)={_NAMES}"),
    (f"{_PYTHON} rb", "trailing", f"#{_ANYWHERE}"),
    (f"{_SCRIPT} {_JVM} {_C} go cs php", "trailing", f"//{_ANYWHERE}"),
)


class Directive(NamedTuple):
    where: Where
    pattern: re.Pattern[str]  # has the group `kind`, and `codes` if it can be limited to some rules


@cache
def directives(extension: str) -> list[Directive]:
    return [Directive(where, re.compile(pattern)) for names, where, pattern in _ROWS if extension in names.split()]
