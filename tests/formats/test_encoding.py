import codecs

import pytest

from baseline_gate.formats.encoding import decode, strip_ansi

TEXT = "name = 'café €'\nnext = 1\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
@pytest.mark.parametrize(("mark", "text"), [("\ufeff", TEXT), ("", "name = 'café'\n")])
def test_unicode_encodings_with_and_without_a_mark(encoding, mark, text):
    assert decode((mark + text.replace("\n", "\r\n")).encode(encoding)) == text


@pytest.mark.parametrize("text", ["✓ ok\n", "€5", "é", "━━━━ 100%", "🎉", "\x1b[31m×\x1b[0m", "# coding: cp1252\né"])
def test_short_utf_8_is_never_taken_for_something_else(text):
    assert decode(text.encode()) == text


@pytest.mark.parametrize("text", [TEXT, "café", "€5", "“so” – or…"])
def test_windows_1252(text):
    assert decode(text.encode("cp1252")) == text


def test_any_bytes_give_text():
    assert decode(bytes(range(32, 256))) == bytes(range(32, 256)).decode("latin-1")


def test_nothing():
    assert decode(b"") == decode(codecs.BOM_UTF8) == ""


def test_colours_and_links_go():
    assert strip_ansi("\x1b[1;31merror\x1b(B\x1b[m\x1b[K \x1b]8;;file:///a\x1b\\a.py\x1b]8;;\x07") == "error a.py"
