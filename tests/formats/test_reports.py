"""What holds for every format: detection, files as they really come, and refusals."""

import io
import re

import pytest

from baseline_gate.formats import report_text
from baseline_gate.formats.reports import read_report
from baseline_gate.model.cases import MAX_DETAIL
from baseline_gate.model.errors import ReportError, UnknownFormatError
from tests.formats.samples import SAMPLES, outcomes, read

BANNER = "\n> shop@1.0.0 check\n> tool --report\n\n[1/2] Building\n<frozen site>:1: oops\n" + '{"level":"info"}\n'
FOOTER = "[INFO] done <here> & now\nDone in 1.2s.\n"
FORMS = {
    "utf-8 with a mark": lambda text: text.encode("utf-8-sig"),
    "PowerShell": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "utf-16 without a mark": lambda text: text.encode("utf-16-be"),
    "windows-1252": lambda text: text.encode("cp1252"),
    "colours": lambda text: re.sub(r"(?m)^(.+)$", "\x1b[1;31m\\1\x1b[0m", text).encode(),
    "blank lines": lambda text: ("\n\n  " * text.startswith(("<", "{")) + text + "\n\n").encode(),
    "no last line end": lambda text: text.rstrip().encode(),
    "chatter": lambda text: (BANNER + text + FOOTER).encode(),
    "long chatter": lambda text: ("compiling a module\n" * 20_000 + text).encode(),
}


@pytest.mark.parametrize("name", SAMPLES)
def test_the_format_is_told_from_the_content(name):
    parsed = read(SAMPLES[name])
    assert parsed.format == name
    assert [bool(part) for part in (parsed.cases, parsed.coverage, parsed.diagnostics)].count(True) == 1


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("name", SAMPLES)
def test_the_way_a_file_was_saved_makes_no_difference(name, form):
    assert read(FORMS[form](SAMPLES[name])) == read(SAMPLES[name])


@pytest.mark.parametrize("name", SAMPLES)
def test_where_a_chunk_ends_makes_no_difference(name, monkeypatch):
    wanted = read(SAMPLES[name])
    monkeypatch.setattr(report_text, "CHUNK", 2000)
    for padding in range(1000, 2000, 7):
        assert read(("." * padding + "\n" + SAMPLES[name]).replace("\n", "\r\n").encode()) == wanted


@pytest.mark.parametrize(
    "output",
    [
        "",
        " \n\n",
        "=== FAILURES ===\ntests/test_a.py:14: AssertionError\na.py:3: in <module>\nE   a.py:1: error: quoted\n",
        "=== FAILURES ===\n--- Captured stdout call ---\n[]\nok\nok 1\n=== 1 failed in 0.1s ===\n",
        "/ci/a.py:12: DeprecationWarning: old\n  call()\n",
        "FAIL src/a.test.js\n  ● cart › adds\n    at Object.<anonymous> (src/a.test.js:3:9)\nTests: 1 failed\n",
        "warning: unused variable: `x`\n --> src/lib.rs:2:9\nerror[E0308]: mismatched types\n --> src/lib.rs:3:1\n",
        "Makefile:12: warning: overriding recipe for target 'a'\nmake: *** [Makefile:3: test] Error 1\n",
        "ok  \tshop/cart\t0.01s\nok  \tshop/tax\t0.02s\n--- FAIL: TestA (0.00s)\n    a_test.go:9: wrong\n",
        "Dec 25 12:30:45: error: no database\n2026-12-25T12:30:45: warning: slow\n",
        '{"name": "shop", "results": [1, 2]}',
        "<html><body>Not found</body></html>",
        '<?xml version="1.0"?>\n<project>\n<testsuite/>\n</project>',
        b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR",
    ],
)
def test_other_output_is_no_report(output):
    with pytest.raises(UnknownFormatError, match=r"^report\.out: "):
        read(output)


@pytest.mark.parametrize("name", [name for name, text in SAMPLES.items() if text.startswith(("<", "{\n", "[", "TN"))])
def test_no_part_of_a_document_reads_as_a_report(name):
    text = SAMPLES[name].rstrip()
    for size in range(len(text)):
        with pytest.raises(ReportError):
            read(text[:size])


@pytest.mark.parametrize(
    "name", ["junit", "sarif", "eslint-json", "lcov", "go-coverprofile", "go-test-json", "clippy-json"]
)
def test_a_truncated_report_is_damaged_and_not_unknown(name):
    with pytest.raises(ReportError, match=r"^report\.out: .*truncated") as caught:
        read(SAMPLES[name][:-8])
    assert not isinstance(caught.value, UnknownFormatError)


@pytest.mark.parametrize("name", ["tap", "go-test-json"])
def test_a_stream_cut_between_lines_says_that_it_is_not_whole(name):
    lines = SAMPLES[name].splitlines(keepends=True)
    assert read("".join(lines[:-2])).cases.problems


@pytest.mark.parametrize("between", ["", "\n", "\nchatter\n"])
def test_a_second_xml_document_is_not_passed_over(between):
    with pytest.raises(ReportError, match="more than one XML document"):
        read(f'<testsuite><testcase name="a"/></testsuite>{between}<testsuite><testcase name="b"/></testsuite>')


def test_joined_json_documents_are_all_read():
    assert len(read(SAMPLES["sarif"] + SAMPLES["sarif"].replace("R1", "R2")).diagnostics) == 2


def test_characters_that_xml_forbids_are_dropped():
    parsed = read(
        '<testsuite><testcase name="a\x00\x08&#0;&#xFFFF;&#55357;&#233;&#10;b">'
        '<failure message="&#27;[31mred&#x1B;[0m">#x1B[1m\x1b[32mgreen\x1b</failure></testcase></testsuite>'
    )
    assert (parsed.cases.names, parsed.cases.details) == (["aé\nb"], {0: "red\ngreen"})


def test_a_declared_code_page_is_used():
    xml = '<?xml version="1.0" encoding="windows-1251"?><testsuite><testcase name="тест"/></testsuite>'
    assert read(xml.encode("cp1251")).cases.names == ["тест"]


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16"])
def test_a_first_accent_far_into_a_report_is_read_wherever_it_falls(encoding):
    for padding in range(204_770, 204_776):
        xml = f'<testsuite>{" " * padding}<testcase name="€é"/></testsuite>'
        assert read(xml.encode(encoding)).cases.names == ["€é"]


def test_a_long_json_report_is_known_despite_what_only_python_reads():
    messages = ", ".join(['{"message": "a\tb \\ud83d"}'] * 20_000)
    assert len(read(f'[{{"filePath": "a.js", "messages": [{messages}]}}]').diagnostics) == 20_000


def test_half_a_surrogate_pair_can_be_written_out():
    assert read([{"filePath": "a\ud83d.js", "messages": [{}]}]).diagnostics[0].path == "a?.js"


def test_json_may_spell_colours_and_whole_numbers_with_a_point():
    [found] = read(
        [{"filePath": "a.js", "messages": [{"line": 3.0, "severity": 2.0, "message": "\x1b[1mBad"}]}]
    ).diagnostics
    assert (found.line, found.level, found.message) == (3, "error", "Bad")


def test_invalid_json_is_not_called_truncated():
    with pytest.raises(ReportError, match="not valid near '}"):
        read('[{"filePath": "a.js", "messages": [],}]')


def test_a_failure_of_20_mb_keeps_its_start_and_its_end():
    noise = "x" * 20_000_000
    parsed = read(
        f'<testsuite><testcase name="a"><failure message="start{noise}">{noise}end</failure></testcase>'
        '<testcase name="b"/></testsuite>'.encode()
    )
    assert outcomes(parsed) == [("a", "failed"), ("b", "passed")]
    assert re.fullmatch(r"start[x…\n]+end", parsed.cases.details[0])
    assert len(parsed.cases.details[0]) <= MAX_DETAIL


def test_entities_are_neither_loaded_nor_expanded(tmp_path):
    (tmp_path / "note.txt").write_text("private")
    for definition in (f'SYSTEM "{(tmp_path / "note.txt").as_uri()}"', '"private"'):
        with pytest.raises(ReportError, match="entity") as caught:
            read(f"<!DOCTYPE testsuite [<!ENTITY e {definition}>]><testsuite><error>&e;</error></testsuite>")
        assert "private" not in str(caught.value)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("<testsuite>" * 5000, "nested more than 2,048"),
        ('{"version": "2.1.0", "runs": [{"results": [' + '{"a":' * 200_000, "nested too deeply"),
        ("TAP version 14\n" + " " * 4000 + "ok 1\n", "nested more than 100"),
        ("SF:a.c\nDA:99999999999,1\nend_of_record\n", "limit is 10,000,000"),
        ("mode: set\na.go:1.1,99999999999.1 1 1\n", "limit is 10,000,000"),
        (SAMPLES["cobertura"].replace("(1/2)", "(1/99999999999)"), "limit is 10,000"),
        ("mode: set\n" + "".join(f"{n}.go:9999999.1,9999999.2 1 0\n" for n in range(200)), "more than 256 MiB"),
    ],
    ids=["xml", "json", "tap", "lcov", "go", "branches", "bitmaps"],
)
def test_limits(content, cause):
    with pytest.raises(ReportError, match=cause):
        read(content.encode())


def test_an_oversized_file_is_refused_unread():
    class Huge(io.BytesIO):
        def seek(self, *_):
            return 3 << 30

    with pytest.raises(ReportError, match="larger than 2,048 MiB"):
        read_report(Huge(), "huge.xml")


@pytest.mark.parametrize("opening", ["<!-- a\n", "<!DOCTYPE [\n", "<? a\n"])
def test_chatter_that_looks_like_a_prolog_does_not_hide_the_report(opening):
    assert read(opening * 50_000 + SAMPLES["lcov"]) == read(SAMPLES["lcov"])
