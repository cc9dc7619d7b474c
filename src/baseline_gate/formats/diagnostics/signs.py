"""How tools say that they cut their list short, or could not use their own options."""

import re
from collections import Counter
from collections.abc import Collection, Sequence

from baseline_gate.model.diagnostics import Diagnostic

_CUT = re.compile(
    r"(?:\[\w+\] )?only showing the first \d+ (?:warning|error)s, of \d+ total"  # javac
    r"|compilation terminated due to -(?:fmax-errors|Wfatal-errors)"  # gcc
    r"|(?:\S+: )?(?:fatal error: )?too many errors(?: emitted, stopping now|$)"  # clang, Go
    r"|Diagnostics not shown: \d+"  # Biome
    r"|\S+ note: \(Skipping most remaining errors"  # mypy
    r"|level=\w+ msg=.* \d+/\d+ issues .* were hidden"  # golangci-lint
)
_MISUSE = re.compile(
    r"[\w.+-]+: (?:fatal )?error: (?:unrecognized (?:argument|command.line option)|unknown argument|argument -)"
    r"|(?:[Ee]rror: )?(?:unexpected argument '-|unknown (?:shorthand )?flag: |No such option:? '?-|invalid flag: )"
    r"|flag provided but not defined: |[Ii]nvalid option(?::| ')|Unexpected option -"
    r"|mypy: can't read file |File or directory \".*\" does not exist|\[error\] No files matching the pattern"
    r"|Error: can't load config|configuration ━"
)
_TS_CONFIG = re.compile(r"(?:^|/)[tj]sconfig[^/]*\.json$")
_MISSING_TARGET = ("E902", "F0001")  # of ruff and flake8, and of pylint
_PYLINT_FAILURE = ("F0011", "F0002")  # its configuration cannot be parsed; it crashed
_TS_GRAMMAR = re.compile(r"TS1(?:00[2359]|109|110|12[78]|131|136|16[01]|434)")

# golangci-lint cuts its list at these limits without a word, unless one of these settings lifts them.
CAP_SETTINGS = re.compile(r"(?:^|/)\.golangci\.\w+$")
_SAME_TEXT, _SAME_LINTER = 3, 50
_LINTER = re.compile(r" \(([a-z]\w+)\)$")


def says_cut(line: str) -> bool:
    return bool(_CUT.match(line))


def says_misused(line: str) -> bool:
    """Whether a tool refuses its options or its configuration."""
    return bool(_MISUSE.match(line))


def is_about_the_tool(diagnostic: Diagnostic, tracked: Collection[str]) -> bool:
    """Whether a diagnostic says that the tool was set up wrongly, and nothing about the code."""
    path, level, code = diagnostic.path, diagnostic.level, diagnostic.code
    if code.startswith("TS") and level == "error":
        return not path or bool(_TS_CONFIG.search(path))
    if code in _MISSING_TARGET:
        return path not in tracked
    return code in _PYLINT_FAILURE or (code == "deserialize" and level == "error")  # the latter is Biome's


def stopped_at_syntax(diagnostics: Sequence[Diagnostic]) -> str | None:
    """Why no types were checked, if tsc found that it cannot parse a file."""
    codes = {diagnostic.code for diagnostic in diagnostics if diagnostic.code.startswith("TS")}
    if any(map(_TS_GRAMMAR.fullmatch, codes)) and all(code.startswith("TS1") for code in codes):
        return "tsc checks no types while a file has a syntax error"
    return None


def reached_cap(diagnostics: Sequence[Diagnostic], settings: str) -> str | None:
    """Why golangci-lint's list may be cut. `settings` is the text of its command and of its configuration."""
    messages = [each.message for each in diagnostics if each.path.endswith(".go") and _LINTER.search(each.message)]
    if not messages:
        return None
    linters = [message.rpartition(" ")[2] for message in messages]
    if max(Counter(messages).values()) == _SAME_TEXT and "max-same-issues" not in settings:
        return f"golangci-lint shows at most {_SAME_TEXT} issues with one text; add `--max-same-issues=0`"
    if max(Counter(linters).values()) == _SAME_LINTER and "max-issues-per-linter" not in settings:
        return f"golangci-lint shows at most {_SAME_LINTER} issues of one linter; add `--max-issues-per-linter=0`"
    return None
