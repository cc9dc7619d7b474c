"""Streams a report's text, without its colours and with LF for every line end."""

import codecs
import io
import re
from collections.abc import Iterator
from functools import partial
from typing import BinaryIO, NamedTuple, Self

from baseline_gate.formats.encoding import encoding_of, strip_ansi
from baseline_gate.formats.limits import MAX_TEXT_LINE

CHUNK = 1 << 17
_BLOCK = 1 << 12
# An XML declaration counts only where it names a code page outside Western Europe. The others are often wrong.
_XML_DECLARATION = re.compile(rb"""\s*<\?xml[^>]*encoding=["']([\w.-]+)""")
_CODE_PAGES = re.compile(r"cp(?!1252)\d+|iso8859-(?!1$)\d+|koi8-.|shift_jis|euc_..|gb\w+|big5")


class ReportText(NamedTuple):
    """Each method reads the stream from its start again."""

    stream: BinaryIO
    encoding: str
    start: int = 0  # characters of other output before the report

    @classmethod
    def open(cls, stream: BinaryIO) -> Self:
        # ASCII says nothing about the encoding, and leaving it out keeps a large report out of memory.
        chunks = (io.BytesIO(chunk) for chunk in _blocks(stream, CHUNK) if not chunk.isascii())
        telling = b"".join(block for chunk in chunks for block in _blocks(chunk, _BLOCK) if not block.isascii())
        return cls(stream, _declared_code_page(stream) or encoding_of(telling))

    def chunks(self) -> Iterator[str]:
        skip = self.start
        for raw in _cut_safely(codecs.iterdecode(_blocks(self.stream, CHUNK), self.encoding, "replace")):
            chunk = strip_ansi(raw)
            if "\r" in chunk:
                chunk = chunk.replace("\r\n", "\n").replace("\r", "\n")
            if skip < len(chunk):
                yield chunk[skip:]
            skip = max(0, skip - len(chunk))

    def lines(self) -> Iterator[str]:
        """Yield the lines without their ends. The last is empty if the text ends with a line end."""
        rest = ""
        for chunk in self.chunks():
            *whole, rest = (rest[:MAX_TEXT_LINE] + chunk).split("\n")
            for line in whole:
                yield line[:MAX_TEXT_LINE]
        yield rest[:MAX_TEXT_LINE]


def _blocks(stream: BinaryIO, size: int) -> Iterator[bytes]:
    stream.seek(0)
    return iter(partial(stream.read, size), b"")


def _declared_code_page(stream: BinaryIO) -> str | None:
    stream.seek(0)
    declaration = _XML_DECLARATION.match(stream.read(1024))
    try:
        name = codecs.lookup(declaration[1].decode()).name if declaration else ""
    except LookupError:
        return None
    return name if _CODE_PAGES.fullmatch(name) else None


def _cut_safely(pieces: Iterator[str]) -> Iterator[str]:
    """Cut anew, so that no cut falls within a CRLF, a colour code, a tag's name or a character reference."""
    held = ""
    for piece in pieces:
        text = held + piece.replace("\ufeff", "").replace("\0", "")  # files that were joined keep their marks
        cut = text.rfind("\n") + 1 or max(map(text.rfind, "<&\x1b\r"))
        if cut <= 0:
            cut = len(text) if len(text) > CHUNK else 0
        held = text[cut:]
        yield text[:cut]
    yield held
