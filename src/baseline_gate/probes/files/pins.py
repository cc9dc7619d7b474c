"""Writes keys into the lines of a case file, and leaves every other byte as it was."""

import json
import re
from collections.abc import Mapping

from baseline_gate.formats.encoding import detect
from baseline_gate.probes.files.jsonl import LINE_END

_GAP = re.compile(r"[\s,:]*")


def with_keys(data: bytes, changes: Mapping[int, Mapping[str, object]]) -> bytes:
    """`changes` maps the number of a line that holds a valid case to the keys to set there."""
    encoding, mark = detect(data)
    errors = "surrogateescape" if encoding == "utf-8" else "surrogatepass"
    parts = re.split(f"({LINE_END.pattern})", data[mark:].decode(encoding, errors))
    legacy = any(re.search("[\udc80-\udcff]", part) for part in parts)  # not UTF-8, so add nothing but ASCII
    for number, keys in changes.items():
        for key, value in keys.items():
            parts[2 * number - 2] = _with_key(parts[2 * number - 2], key, json.dumps(value, ensure_ascii=legacy))
    return data[:mark] + "".join(parts).encode(encoding, errors)


def _with_key(line: str, key: str, value: str) -> str:
    decoder, end = json.JSONDecoder(), line.index("{") + 1
    while line[start := _after_gap(line, end)] != "}":
        name, end = decoder.raw_decode(line, start)
        _, end = decoder.raw_decode(line, start := _after_gap(line, end))
        if name == key:
            return line[:start] + value + line[end:]
    return f'{line[:end]}, "{key}": {value}{line[end:]}'


def _after_gap(line: str, start: int) -> int:
    gap = _GAP.match(line, start)
    return gap.end() if gap else start
