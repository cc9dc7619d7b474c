"""The elements of an XML report, one at a time.

Parsing starts at the root element, so the parser never sees a DOCTYPE: no entity can be defined, loaded or expanded.
"""

import re
from collections.abc import Callable, Collection, Iterator
from itertools import chain, islice
from typing import TypeAlias

from lxml import etree

from baseline_gate.formats.report_text import ReportText
from baseline_gate.model.errors import ReportError

Element: TypeAlias = etree._Element

# Test output brings characters that XML forbids, both raw and as references, mostly in colour codes.
_CONTROLS = [bytes([code]) for code in range(32) if code not in b"\t\n\r"]
_FORBIDDEN = re.compile(
    rb"&#(?:0*27|x0*1[bB]);(?:\[[0-9;]*[A-Za-z])?"
    rb"|&#0*(?:[0-8]|1[124-9]|2\d|3[01]|6553[45]|55(?:29[6-9]|[3-9]\d\d)|56\d{3}|57(?:[0-2]\d\d|3[0-3]\d|34[0-3]));"
    rb"|&#x0*(?i:[0-8bcef]|1[0-9a-f]|d[89a-f][0-9a-f]{2}|fff[ef]);"
)
_ROOT = re.compile(r"<([^\s/>]+)")
_NAMESPACE = re.compile(r"""\A(<[^>]*?)\sxmlns\s*=\s*(?:"[^"]*"|'[^']*')""")


def elements(report: ReportText, *tags: str, rewrite: Callable[[bytes], bytes] = bytes) -> Iterator[Element]:
    """Yield each element with one of these tags, once it is whole. Its ancestors are there with their attributes."""
    chunks = report.chunks()
    first = _NAMESPACE.sub(r"\1", "".join(islice(chunks, 2)))
    opening = _ROOT.match(first)
    root = opening[1] if opening else ""
    parser = etree.XMLPullParser(
        events=("end",), tag=tags, huge_tree=True, resolve_entities="internal", collect_ids=False
    )
    try:
        # The padding makes the parser look at the last few characters before it is closed.
        for chunk in chain([first], chunks, [" " * 8]):
            try:
                parser.feed(rewrite(_legal(chunk)))
            finally:
                # No list of them is kept, since lxml frees an element much faster once nothing refers to it.
                element = None
                for _, element in parser.read_events():
                    yield element
            if element is not None:
                _prune(element.getroottree().getroot(), tags)
    except etree.XMLSyntaxError as error:
        if error.code != etree.ErrorTypes.ERR_DOCUMENT_END:
            raise ReportError(_cause(error)) from None
        _refuse_second_report(report, root, error)
        return
    try:
        parser.close()
    except etree.XMLSyntaxError as error:
        raise ReportError(f"the XML stops part-way, so the file is truncated ({error.msg})") from None


def text_of(element: Element, *paths: str) -> str:
    """Join the texts at these paths, one below the other."""
    return "\n".join(filter(None, (element.findtext(path, "").strip() for path in paths)))


def _legal(chunk: str) -> bytes:
    """Encode for the parser, without the characters that XML forbids."""
    data = chunk.replace("\ufffe", "").replace("\uffff", "").encode(errors="replace")
    for control in _CONTROLS:  # a search for each takes half the time of one `translate`
        data = data.replace(control, b"")
    return _FORBIDDEN.sub(b"", data) if "&" in chunk else data


def _prune(element: Element, tags: Collection[str]) -> None:
    """Free all that is finished. Only the last child at each depth may still be open."""
    while element.tag not in tags and len(element):
        del element[:-1]
        element = element[0]


def _refuse_second_report(report: ReportText, root: str, error: etree.XMLSyntaxError) -> None:
    """Raise if another report follows the root. Other output may, but a report passed over could hide a failure."""
    line, column = error.position
    opening = re.compile(rf"<(?:\?xml|{re.escape(root)}|testsuites?)[\s>]")
    for chunk in report.chunks():
        pieces = chunk.split("\n", line - 1)
        line -= len(pieces) - 1
        if line == 1:
            if opening.search(pieces[-1], max(0, column - 2)):
                raise ReportError("the file holds more than one XML document; keep each in a file of its own")
            column -= len(pieces[-1])


def _cause(error: etree.XMLSyntaxError) -> str:
    if "Excessive depth" in error.msg:
        return "elements are nested more than 2,048 deep"
    if error.code == etree.ErrorTypes.ERR_UNDECLARED_ENTITY:
        return f"it uses an XML entity, and those are never expanded ({error.msg})"
    return f"the XML is damaged or truncated ({error.msg}, counted from the root element)"
