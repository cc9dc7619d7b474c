"""Writes keys into the lines of a case file, and leaves every other byte as it was."""

import json
import re
from collections.abc import Mapping

from baseline_gate.formats.encoding import encoding_of
from baseline_gate.model.errors import GateError
from baseline_gate.probes.files.jsonl import LINE_END

_GAP = re.compile(r"[\s,:]*")


def with_keys(data: bytes, changes: Mapping[int, Mapping[str, object]]) -> bytes:
    """Give the file with keys set. `changes` has them by the number of a line, which must hold a valid case."""
    text = data.decode(encoding_of(data)).removeprefix("\ufeff").replace("\0", "")
    mark, encoding = _as_saved(text, data)
    legacy = not encoding.startswith("utf")  # a code page lacks most characters, so add nothing but ASCII
    parts = re.split(f"({LINE_END.pattern})", text)
    for number, keys in changes.items():
        for key, value in keys.items():
            parts[2 * number - 2] = _with_key(parts[2 * number - 2], key, json.dumps(value, ensure_ascii=legacy))
    return (mark + "".join(parts)).encode(encoding, "backslashreplace")


def _as_saved(text: str, data: bytes) -> tuple[str, str]:
    """Find the byte-order mark and the encoding that give exactly `data` again, so that no other byte changes."""
    for encoding in ("utf_8", "utf_16_le", "utf_16_be", "utf_32_le", "utf_32_be", encoding_of(data)):
        for mark in ("", "\ufeff"):
            if (mark + text).encode(encoding, "replace") == data:
                return mark, encoding
    raise GateError("The case file cannot be written back unchanged. Save it as UTF-8, then pin again.")


def _with_key(line: str, key: str, value: str) -> str:
    decoder, end = json.JSONDecoder(), line.index("{") + 1
    while line[_after_gap(line, end)] != "}":
        name, end = decoder.raw_decode(line, _after_gap(line, end))
        start = _after_gap(line, end)
        _, end = decoder.raw_decode(line, start)
        if name == key:
            return line[:start] + value + line[end:]
    return f'{line[:end]}, "{key}": {value}{line[end:]}'


def _after_gap(line: str, start: int) -> int:
    gap = _GAP.match(line, start)
    return gap.end() if gap else start
