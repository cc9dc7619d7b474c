"""Checklists and oracles: the items and entries of a Markdown file. Prose around them is left alone."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field

from baseline_gate.model.errors import ReportError
from baseline_gate.model.probes import Expectation, Probe
from baseline_gate.model.words import nearest
from baseline_gate.probes.files.blocks import read_blocks
from baseline_gate.probes.files.checklist import read_item
from baseline_gate.probes.files.oracle import read_call, read_expected

_BOX = re.compile(r"\[\s*[xX✓✔~-]?\s*\](?!\()\s*(.*)")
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
        is_deep_leaf = section.level > 2 and following.level <= section.level
        if not found and is_deep_leaf and re.fullmatch(r"`\w+(\.\w+)+`", section.title):
            raise ReportError(f"{name}:{section.line}: {section.title} has nothing to grade; add input and expects")
        probes += [probe._replace(section=section.title.replace("`", "")) for probe in found]
    return sorted(probes, key=lambda probe: probe.line or 0)


def read_points(text: str) -> list[str]:
    """List the bullets and paragraphs of free text, each on one line and after its heading."""
    points, headings, heading = [], [], ""
    for block in read_blocks(text):
        if block.kind == "heading":
            heading = f"{block.text}: " if block.level > 1 else ""
            if heading:
                headings.append(block.text)
        elif block.text:
            points.append(heading + block.text)
    return points or headings


def _sections(text: str, name: str) -> list[_Section]:
    sections = [_Section()]
    for block in read_blocks(text):
        if block.kind == "heading":
            sections.append(_Section(block.text, block.line, block.level))
        elif block.kind == "bullet":
            sections[-1].bullets.append((block.line, block.text))
        elif block.closer:  # it would swallow the items after it
            raise ReportError(f"{name}:{block.line}: this block never ends; close it with {block.closer}")
        elif block.kind == "prose":
            for number, line in enumerate(block.lines, block.line):
                if re.search(r"\[[ xX]\] *`", line):  # such as in a table, where it would go ungraded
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
