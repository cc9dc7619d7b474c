"""Checklists and oracles: the items and entries of a Markdown file. Prose around them is left alone."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace

from baseline_gate.formats.encoding import strip_ansi
from baseline_gate.model.errors import ReportError
from baseline_gate.model.probes import Expectation, Probe
from baseline_gate.model.words import nearest
from baseline_gate.probes.files.checklist import read_item
from baseline_gate.probes.files.jsonl import LINE_END
from baseline_gate.probes.files.oracle import read_call, read_expected

_HEADING = re.compile(r"(#{1,6})\s*(.*?)[\s#]*")
_BULLET = re.compile(r"(?:[-*+•–]|\d+[.)])(?:\s+|(?=\[))(.*)|(\[[ xX]?\]\s.*)")
_BOX = re.compile(r"\[\s*[xX✓✔~-]?\s*\](?!\()\s*(.*)")
_FENCE = re.compile(r"`{3,}(?=[^`]*$)|~{3,}")
_RULE = re.compile(r"[-=*_ ]{3,}")
_FIELD = re.compile(r"[*_]*([A-Za-z]+)[*_]*\s*:[*_]*\s*(.*)")
_SYMBOL = re.compile(r"`([^`\s()]+)(?:\(\))?`|^([\w.:]+\.\w+)$")
_FIELDS = ("input", "expects", "pins", "covers", "note")


@dataclass
class _Section:
    title: str = ""
    line: int = 0
    level: int = 0
    bullets: list[tuple[int, str]] = field(default_factory=list)


def read_markdown(text: str, name: str) -> list[Probe]:
    probes = []
    sections = _sections(text, name)
    for section, following in zip(sections, [*sections[1:], _Section()], strict=True):
        found = [*_items(section, name), *_entries(section, name)]
        if not found and re.fullmatch(r"`\w+(\.\w+)+`", section.title) and following.level <= section.level > 2:
            raise ReportError(f"{name}:{section.line}: {section.title} has nothing to grade; add input and expects")
        probes += [replace(probe, section=section.title.replace("`", "")) for probe in found]
    return sorted(probes, key=lambda probe: probe.line or 0)


def read_points(text: str) -> list[str]:
    """The bullets and paragraphs of free text, each on one line and after its heading."""
    points: list[str] = []
    heading, is_open = "", False
    for line in map(str.strip, LINE_END.split(text)):
        if title := _HEADING.fullmatch(line):
            heading = f"{title[2]}: " if len(title[1]) > 1 else ""
        elif line and is_open and not _BULLET.fullmatch(line):
            points[-1] += f" {line}"
        elif line:
            points.append(heading + ((bullet[1] or line) if (bullet := _BULLET.fullmatch(line)) else line))
        is_open = bool(line) and not title
    return points or [line.lstrip("# ") for line in LINE_END.split(text) if line.startswith("##")]


def _lines(text: str, name: str) -> Iterator[tuple[int, str]]:
    """With code blocks and comments blanked. One that never ends would swallow items, so it is an error."""
    closer, opened = "", 0
    for number, raw in enumerate(LINE_END.split(text), 1):
        line = strip_ansi(raw).replace("\0", "").replace("\xa0", " ").strip().strip("\ufeff\x1a").lstrip("> ")
        if closer:
            ended = closer in line if closer == "-->" else line.startswith(closer) and not line.strip(closer[0])
            closer, line = "" if ended else closer, ""
        elif fence := _FENCE.match(line):
            closer, opened, line = fence[0], number, ""
        elif line.startswith("<!--"):
            closer, opened, line = "" if "-->" in line else "-->", number, line.partition("-->")[2].strip()
        yield number, re.sub(r"\s*<!--[^`]*-->$", "", line)
    if closer:
        raise ReportError(f"{name}:{opened}: this block never ends; close it with {closer}")


def _sections(text: str, name: str) -> list[_Section]:
    sections, open_bullet = [_Section()], False
    for number, line in _lines(text, name):
        bullets = sections[-1].bullets
        if not line or _RULE.fullmatch(line):
            open_bullet = False
        elif heading := _HEADING.fullmatch(line):
            sections.append(_Section(heading[2], number, len(heading[1])))
            open_bullet = False
        elif (bullet := _BULLET.fullmatch(line)) and not (open_bullet and bullets[-1][1].count("`") % 2):
            bullets.append((number, bullet[1] or bullet[2] or ""))
            open_bullet = True
        elif open_bullet:  # a wrapped line
            bullets[-1] = bullets[-1][0], f"{bullets[-1][1]} {line}"
        elif re.search(r"\[[ xX]\] *`", line):  # such as in a table, where it would go ungraded
            raise ReportError(f"{name}:{number}: this item is not in a list; start its line with - [ ]")
    return sections


@contextmanager
def _at(name: str, line: int) -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise ReportError(f"{name}:{line}: {error}") from None


def _items(section: _Section, name: str) -> Iterator[Probe]:
    for line, text in section.bullets:
        if box := _BOX.fullmatch(text):
            with _at(name, line):
                yield read_item(box[1], line)
        elif text.startswith("`"):
            with suppress(ValueError):  # an item that only lacks its box is graded; other bullets are prose
                yield read_item(text, line)


def _entries(section: _Section, name: str) -> Iterator[Probe]:
    fields = [(line, found[1].lower(), found[2]) for line, text in section.bullets if (found := _FIELD.fullmatch(text))]
    symbol = _SYMBOL.search(section.title)
    if not any(key == "expects" or (symbol and key == "input") for _, key, _ in fields):
        return
    if symbol is None:
        raise ReportError(f"{name}:{fields[0][0]}: this entry has no symbol; put ### `module.function` above it")
    entries: list[dict[str, tuple[int, str]]] = []
    for line, key, value in fields:
        if key not in _FIELDS:
            raise ReportError(f"{name}:{line}: unknown field '{key}'; did you mean '{nearest(key, _FIELDS)}'?")
        if not entries or key in entries[-1]:
            entries.append({})
        entries[-1][key] = line, re.sub(r"^`([^`]*)`$", r"\1", value)
    for entry in entries:
        yield _entry(symbol[1] or symbol[2], entry, name)


def _entry(symbol: str, entry: dict[str, tuple[int, str]], name: str) -> Probe:
    line = min(entry.values())[0]
    if missing := [key for key in ("input", "expects") if key not in entry]:
        raise ReportError(f"{name}:{line}: this entry has no '{missing[0]}'; add the line - {missing[0]}: ...")
    with _at(name, entry["input"][0]):
        call, request = read_call(symbol, entry["input"][1])
    with _at(name, entry["expects"][0]):
        expected = read_expected(entry["expects"][1])
    return Probe(
        id=call,
        form="oracle",
        line=line,
        input=call,
        covers=tuple(entry.get("covers", (0, ""))[1].replace(",", " ").split()),
        expects=Expectation(call=expected),
        remark=entry.get("pins", (0, ""))[1],
        payload=request,
    )
