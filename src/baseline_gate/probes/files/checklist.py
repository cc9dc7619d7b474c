"""One checklist item: a command in backticks, and what it must do."""

import re
import shlex
from dataclasses import replace

from baseline_gate.model.probes import NON_ZERO, Expectation, Probe
from baseline_gate.model.words import clipped
from baseline_gate.probes.files.jsonl import check_pattern

_CODE = r"(?P<ticks>`+)(?!`)(?P<code>.+?)(?<!`)(?P=ticks)(?!`)"
_COMMAND = re.compile(rf"(?:[^`]*:\**\s+)?{_CODE}")  # a label may come first
_COVERS = re.compile(r"\s*\(covers:?\s+([^()]+)\)\.?$", re.IGNORECASE)
_JOINT = r"[\s,;]*(?:(?:and|but)\s+)?"
_CLAUSES = {
    key: re.compile(_JOINT + pattern, re.IGNORECASE)
    for key, pattern in {
        "exit": r"exits(?: with)?(?: (?:exit )?(?:code|status))? `?(\d{1,3})\b`?",
        "succeeds": r"(?:succeeds|passes)\b",
        "fails": r"(?:fails|exits(?: with)? non-?zero)\b",
        "silent": r"prints nothing\b",
        "equals": rf"(?:prints|outputs)(?: exactly)? {_CODE}",
        "contains": rf"(?:(?:its )?output )?(?:contains|includes|mentions) {_CODE}",
        "lacks": rf"(?:(?:its )?output )?(?:lacks|(?:does not|doesn['’]t) (?:print|contain)|never prints) {_CODE}",
        "matches": rf"(?:(?:its )?output )?matches {_CODE}",
    }.items()
}
_FORMS = "write a `command`, then: exits N, fails, prints `text`, contains `text`, lacks `text` or matches `pattern`"


def read_item(text: str, line: int) -> Probe:
    """Read one item. Raises `ValueError` unless every word of it can be checked."""
    covers = _COVERS.search(text)
    text = (text[: covers.start()] if covers else text).removesuffix(".")
    start = _COMMAND.match(text)
    if not start or not text[start.end() :].strip():
        raise ValueError(f"no machine can tick {clipped(text, 80)!r}; {_FORMS}")
    command, rest = _inside(start), text[start.end() :]
    if rest.strip().lower() == "exists":
        command, expects = f"test -e {shlex.quote(command)}", Expectation(exit=0)
    else:
        expects = _expectation(rest)
    return Probe(
        id=" ".join([_inside(start), rest.replace("`", "").strip()]),
        form="checklist",
        line=line,
        input=command,
        covers=tuple(covers[1].replace(",", " ").split()) if covers else (),
        expects=expects,
    )


def _expectation(rest: str) -> Expectation:
    expects = Expectation()
    while rest.strip():
        key, match = _first_clause(rest)
        expects, rest = _with_clause(expects, key, match), rest[match.end() :]
    return expects


def _first_clause(text: str) -> tuple[str, re.Match[str]]:
    for key, clause in _CLAUSES.items():
        if match := clause.match(text):
            return key, match
    raise ValueError(f"no machine can tick {clipped(text.strip(), 80)!r}; {_FORMS}")


def _with_clause(expects: Expectation, key: str, match: re.Match[str]) -> Expectation:
    if key in ("exit", "succeeds", "fails"):
        if expects.exit not in (None, NON_ZERO):
            raise ValueError("it names two exit codes; keep one")
        return replace(expects, exit=int(match[1]) if key == "exit" else {"succeeds": 0, "fails": NON_ZERO}[key])
    if key in ("equals", "silent"):
        if expects.equals is not None:
            raise ValueError("'prints' is the whole output, so it can stand once; use contains `text` for a part")
        return replace(expects, equals=_inside(match) if key == "equals" else "")
    if key == "matches":
        check_pattern(_inside(match))
    return replace(expects, **{key: (*getattr(expects, key), _inside(match))})  # type: ignore[arg-type]


def _inside(span: re.Match[str]) -> str:
    """Return the text of a code span. As in Markdown, one space on both sides is padding."""
    code = span["code"]
    return code[1:-1] if code.strip() and code[0] == code[-1] == " " else code
