"""Keeps text from a report as text: no Markdown, HTML, mention, marker or terminal code comes out of it."""

import re

_BREAK = "\u200b"  # zero-width: stops GitHub from linking, and leaves the text looking the same
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_ACTIVE = re.compile(r"[\\`*\[\]|~$]|(?<![^\W_])_|_(?![^\W_])|^[-+=#]")
_LINKING = re.compile(r"@(?=\w)|#(?=\d)|:(?=//|[\w+-]+:)|\bwww(?=\.)|\bGH-(?=\d)|(?<=^\d)(?=[.)] )", re.IGNORECASE)
_OWN_COMMAND = re.compile(r"(?<!\S)/(?=baseline-gate )")  # and not a path that ends so
_SPAN = re.compile(r"`([^`]+)`")


def printable(text: str) -> str:
    """Drop control characters, and those that reorder or cannot be encoded."""
    return _CONTROL.sub("", text)


def one_line(text: str) -> str:
    return printable(" ".join(text.split()))


def escape(text: str) -> str:
    """Make one line of Markdown that shows the text as it is."""
    return _escaped(one_line(text))


def prose(text: str) -> str:
    """Escape the text, but show what stands in backticks as code."""
    parts = _SPAN.split(one_line(text))
    return "".join(code(part) if index % 2 else _escaped(part) for index, part in enumerate(parts))


def code(text: str) -> str:
    """Make a code span."""
    text = _unmarked(one_line(text)) or " "
    fence = _fence(text, 1)
    return f"{fence} {text} {fence}" if "`" in text else f"{fence}{text}{fence}"


def cell(text: str) -> str:
    """Make a code span for a table, where a bar ends the cell even inside backticks."""
    return code(text).replace("\\|", f"\\{_BREAK}|").replace("|", "\\|")


def block(text: str, language: str = "text") -> str:
    """Make a fenced code block."""
    text = _unmarked(printable(text.expandtabs(4)))
    fence = _fence(text, 3)
    return f"{fence}{language}\n{text}\n{fence}"


def command(text: str) -> str:
    """Make a fenced block that can be pasted into a shell: every space and tab is kept."""
    text = _OWN_COMMAND.sub(f"/{_BREAK}", printable(text).replace("<!--", f"<{_BREAK}!--"))
    fence = _fence(text, 3)
    return f"{fence}sh\n{text}\n{fence}"


def summary(text: str) -> str:
    """Escape the text for the inside of an HTML tag, where Markdown is not read and a backslash would show."""
    return _entities(_LINKING.sub(rf"\g<0>{_BREAK}", one_line(text).replace("`", "")))


def _escaped(text: str) -> str:
    return _entities(_ACTIVE.sub(r"\\\g<0>", _LINKING.sub(rf"\g<0>{_BREAK}", text)))


def _entities(text: str) -> str:
    return _unmarked(text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;"))


def _fence(text: str, shortest: int) -> str:
    """Return a run of backticks that is longer than any in the text."""
    return "`" * max([shortest, *(len(run) + 1 for run in re.findall("`+", text))])


def _unmarked(text: str) -> str:
    """Break the markers by which the gate finds its comment and its commands in the raw text."""
    return text.replace("<!--", f"<{_BREAK}!--").replace("/baseline-gate ", f"/{_BREAK}baseline-gate ")
