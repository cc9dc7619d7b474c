"""Turns bytes whose encoding nobody declared into text."""

import re

from charset_normalizer import from_bytes

# Latin-1 has a character for every byte, so one of these always fits.
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252", "latin_1"]
_ANSI = re.compile(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(?:\x07|\x1b\\)|[()][0-9A-Z])")


def encoding_of(data: bytes) -> str:
    """Name the first known encoding in which all of `data` is valid."""
    # With no sample to score, validity alone decides. Scoring takes short UTF-8, such as "✓ ok", for Windows-1252.
    return from_bytes(data, cp_isolation=_ENCODINGS, steps=1, chunk_size=0, preemptive_behaviour=False)[0].encoding


def decode(data: bytes) -> str:
    """Turn bytes into text, with CRLF as LF and without a byte-order mark or zero bytes."""
    return data.decode(encoding_of(data)).removeprefix("\ufeff").replace("\0", "").replace("\r\n", "\n")


def strip_ansi(text: str) -> str:
    """Remove a terminal's colours, cursor movements and links."""
    return _ANSI.sub("", text) if "\x1b" in text else text
