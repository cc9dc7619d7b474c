"""Finds the JSON documents amid a tool's other output, and gives typed access to their objects."""

import json
import re
from collections.abc import Callable, Iterator
from typing import Any

from pydantic_core import from_json

from baseline_gate.formats.encoding import strip_ansi
from baseline_gate.formats.report_text import ReportText
from baseline_gate.model.errors import ReportError

Record = dict[str, Any]

_OPENING = r'(?=\{\s*(?:"|\Z)|\[\s*(?:\{|\Z))'  # of an object, or of an array of objects
_NEXT_DOCUMENT = re.compile(rf"\s*{_OPENING}")
_DOCUMENT_ON_A_LATER_LINE = re.compile(rf"\n[ \t]*{_OPENING}")
_UNFINISHED_WORD = re.compile(r"[\w\\.+-]{0,12}\s*")
# Only Python's parser reads raw control characters, and halves of surrogate pairs.
_CONTROLS_AS_SPACES = dict.fromkeys(range(32), " ")
_SURROGATE = re.compile(r"\\u[dD]")
_SHALLOW = 500  # characters, too few to nest deeper than a parser follows


def _number(text: str) -> float:
    """Read 3.0 as 3, since tools with a single number type may write a line so."""
    number = float(text)
    return int(number) if number.is_integer() else number


def documents(report: ReportText, object_hook: Callable[[Record], Any] | None = None) -> Iterator[Any]:
    """Yield each top-level object or array of objects, and pass over all other lines."""
    decoder = json.JSONDecoder(strict=False, parse_float=_number, object_hook=object_hook)
    text = ""
    for chunk in report.chunks():
        text += chunk  # grows in place, where joining would hold the text twice
    end = 0
    while opening := _NEXT_DOCUMENT.match(text, end) or _DOCUMENT_ON_A_LATER_LINE.search(text, end):
        try:
            document, end = decoder.raw_decode(text, opening.end())
        except (ValueError, RecursionError) as error:
            raise ReportError(_cause(error)) from None
        yield document


def _cause(error: Exception) -> str:
    if isinstance(error, RecursionError):
        return "the JSON is nested too deeply"
    if not isinstance(error, json.JSONDecodeError):
        return "the JSON holds a number that is too long"
    if error.msg.startswith("Unterminated") or _UNFINISHED_WORD.fullmatch(error.doc, error.pos):
        return "the JSON stops part-way, so the file is truncated"
    return f"the JSON is not valid near {error.doc[error.pos : error.pos + 40]!r}"


def records(report: ReportText, key: str, within: str = "") -> Iterator[Record]:
    """Yield the objects of an array, of JSON lines, or of the array that a top-level object has under `within`.

    A top-level object without `key` is a log line.
    """
    for document in documents(report):
        if isinstance(document, list):
            yield from objects(document)
        elif within:
            yield from objects(document.get(within))
        elif key in document:
            yield document


def objects(array: object) -> Iterator[Record]:
    """Yield the items of an array that may hold only objects. Any other value counts as empty."""
    if isinstance(array, list):
        yield from map(as_object, array)


def as_object(value: object) -> Record:
    if not isinstance(value, dict):
        raise ReportError(f"found {str(value)[:40]!r} where an object belongs")
    return value


def outline(text: str, start: int) -> set[str]:
    """List the keys of the first object at `start`, and as "key.inner" those one level down."""
    first = _first_object(_readable_part(text, start))
    return {*first, *(f"{key}.{inner}" for key, value in first.items() for inner in _first_object(value))}


def _readable_part(text: str, start: int) -> object:
    """Parse the JSON at `start` up to where it is cut off or damaged. The format's reader names the damage."""
    try:
        return json.JSONDecoder(strict=False).raw_decode(text, start)[0]
    except json.JSONDecodeError as error:
        end = error.pos
    except (ValueError, RecursionError):
        end = start + _SHALLOW
    part = _SURROGATE.sub(r"\\u0", text[start:end].translate(_CONTROLS_AS_SPACES))
    try:
        return from_json(part, allow_partial=True)
    except ValueError:
        return None


def _first_object(value: object) -> Record:
    if isinstance(value, list) and value:
        value = value[0]
    return value if isinstance(value, dict) else {}


def string(record: Record, key: str) -> str:
    value = record.get(key)
    if not isinstance(value, str):
        return ""
    return value if value.isprintable() else printable(value)


def strings(record: Record, key: str) -> list[str]:
    value = record.get(key)
    return [printable(str(item)) for item in value] if isinstance(value, list) else []


def table(record: Record, key: str) -> Record:
    value = record.get(key)
    return value if isinstance(value, dict) else {}


def tables(record: Record, key: str) -> list[Record]:
    value = record.get(key)
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def printable(text: str) -> str:
    """Remove colour codes, and replace half of a surrogate pair, which could not be written out again."""
    return text if text.isprintable() else strip_ansi(text.encode(errors="replace").decode())
