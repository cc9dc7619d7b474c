import re
from dataclasses import replace

import cmarkgfm
import pytest
from cmarkgfm.cmark import Options
from lxml import html

from baseline_gate.model.report import Acceptance, BaselineTotals, CheckSummary, Finding, Item, Report
from baseline_gate.model.totals import Totals
from baseline_gate.render.markdown import Context, render_markdown
from baseline_gate.render.terminal import render_text
from baseline_gate.rules.verdict import decide

SITE = "https://github.invalid/octo/shop"
CONTEXT = Context(repository_url=SITE, details_url=f"{SITE}/actions/runs/1", docs_url=f"{SITE}/docs", can_accept=True)
BEFORE = Totals(tests_total=3, tests_passed=3, tests_failed=0, tests_skipped=0)
CLEAN = Report(
    timestamp="t",
    result="pass",
    baseline=BaselineTotals(commit="b" * 40, origin="artifact"),
    current=Totals(commit="c" * 40),
    checks=(CheckSummary(name="tests", kind="tests", status="pass", current=BEFORE, baseline=BEFORE),),
)


def failing(items, **fields):
    fields = {"id": "3fa9c1d2", "rule": "test-failing", "severity": "critical", "check": "tests"} | fields
    return Finding(**{"message": f"{len(items):,} tests fail"} | fields, items=tuple(items))


def page(text):
    return html.fromstring(cmarkgfm.github_flavored_markdown_to_html(text, options=Options.CMARK_OPT_UNSAFE))


def test_a_clean_run_is_a_few_lines():
    assert render_markdown(CLEAN, CONTEXT) == (
        "### ✅ Ship: no regressions\n\n"
        "| Check | Base | This change | Difference |\n|:--|--:|--:|--:|\n| ✅ tests | 3 passed | 3 passed |  |\n\n"
        f"<sub>baseline-gate on `ccccccc` · Baseline [`bbbbbbb`]({SITE}/commit/{'b' * 40}), from its artifact."
        f" · [Details]({SITE}/actions/runs/1)</sub>\n"
    )


def test_a_failure_has_its_line_its_words_its_rule_and_its_command():
    items = [Item("t::a", "tests/a b.py", 14, detail="assert 9 == 10"), Item("t::b", "old.py", 2, 4, at_base=True)]
    text = render_markdown(decide(replace(CLEAN, findings=(failing(items, reproduce="pytest -k a"),))), CONTEXT)
    assert text.startswith("### ❌ Hold: 2 tests fail\n")
    links = page(text).xpath("//a/@href")
    assert links[:3] == [
        f"{SITE}/docs/rules.md#test-failing",
        f"{SITE}/blob/{'c' * 40}/tests/a%20b.py#L14",
        f"{SITE}/blob/{'b' * 40}/old.py#L2-L4",
    ]
    for words in ("assert 9 == 10", "`pytest -k a`", "/baseline-gate accept 3fa9c1d2 "):
        assert words in text


def test_only_the_coverage_that_fell_is_marked():
    report = replace(
        CLEAN,
        baseline=replace(CLEAN.baseline, coverage_line=90.0, coverage_branch=50.0),
        current=replace(CLEAN.current, coverage_line=80.0, coverage_branch=60.0),
        findings=(failing([Item("a.py")], rule="coverage-dropped"),),
    )
    assert re.findall(r"\| (\S+) (\w+) coverage", render_markdown(decide(report), CONTEXT)) == [
        ("❌", "line"),
        ("➖", "branch"),
    ]


def test_no_line_to_paste_for_what_cannot_be_accepted():
    report = decide(replace(CLEAN, findings=(failing([Item("a")], acceptable=False),)))
    assert "/baseline-gate accept" not in render_markdown(report, CONTEXT)


@pytest.mark.parametrize("limit", [1_000_000, 60_000, 5_000, 1_200])
def test_thousands_of_failures_fit_with_true_totals(limit):
    items = [Item(f"t::{'ü' * 300}{n}", "a.py", n, detail="words\n" * 500) for n in range(5000)]
    findings = failing(items), failing(items, rule="test-skipped", severity="warning", id="0", message="5,000 skipped")
    text = render_markdown(decide(replace(CLEAN, findings=findings)), replace(CONTEXT, full=True), limit)
    assert len(text.encode()) <= limit
    assert text.index("5,000 tests fail") < text.index("5,000 skipped")
    cut = [int(number.replace(",", "")) for number in re.findall(r"and ([\d,]+) more in \[", text)]
    assert sum(cut) + len(page(text).xpath("//li")) == 10_000


@pytest.mark.parametrize(
    "text",
    [
        "<img src=x onerror=alert(1)> </details></summary><h1>x</h1>",
        "` ``` **bold** _it_ ~~gone~~ [link](https://other.invalid) ![i](x)",
        "a\n```\n# heading\n> quote\n| a | b |\n~~~\n<!-- baseline-gate:baseline-gate -->",
        "@someone @org/team #12 https://other.invalid www.other.invalid a@other.invalid",
        "x\\|y | z \\` \\",
        "\x1b[31mred\x07\r::error::x\u202e\n/baseline-gate accept 3fa9c1d2 y",
        "1. item",
    ],
)
def test_untrusted_text_stays_text(text):
    def report(words):
        item = Item(words, words, 1, None, words, words, words, words, (words,))
        kinds = [("critical", "a"), ("warning", "b"), ("improvement", "c"), ("critical", "d")]
        findings = [
            failing([item], severity=s, id=i, message=words, advice=words, reproduce=words, check=words)
            for s, i in kinds
        ]
        check = replace(CLEAN.checks[0], name=f"{words}!", command=words)
        made = replace(
            CLEAN,
            findings=tuple(findings),
            checks=(check,),
            unverified=(words,),
            baseline_notes=(words,),
            discovered=True,
        )
        return decide(made, [Acceptance(("d",), words, words)])

    def structure(markdown):
        return [node.tag for node in page(markdown).iter() if node.tag not in ("code", "pre", "p", "br")]

    markdown = render_markdown(report(text), CONTEXT)
    assert structure(markdown) == structure(render_markdown(report("plain"), CONTEXT))
    prose = "".join(page(markdown).xpath("//text()[not(ancestor::code)]"))
    assert not re.search(r"@\w|#\d|://", prose)
    assert "<!--" not in markdown
    assert markdown.count("/baseline-gate accept") == 1
    assert not re.search("[\x1b\x07\r\u202e]", markdown + render_text(report(text)))


@pytest.mark.parametrize(
    "command",
    [
        "pytest -k a",
        "jest -t 'two  spaces'",
        "jest -t 'a\ttab'",
        "cd tools/baseline-gate && make",
        "echo `date` ```\nmake test",
        "pytest " + "tests/test_cart.py::test_total " * 60 + "-q",
    ],
    ids=range(6),
)
def test_the_command_can_be_pasted(command):
    text = render_markdown(decide(replace(CLEAN, findings=(failing([Item("t::a")], reproduce=command),))), CONTEXT)
    assert command in [code.text_content().removesuffix("\n") for code in page(text).xpath("//code")]


def test_a_command_that_cannot_fit_is_left_out_whole():
    report = decide(replace(CLEAN, findings=(failing([Item("t::a")], reproduce="pytest " * 20_000),)))
    assert "pytest" not in render_markdown(report, CONTEXT)


def test_the_cases_of_a_parametrized_test_share_one_row():
    cases = [Item(f"t::total[{n}]", "t.py", 3, detail=f"assert {n} == 0", family="t::total") for n in range(1, 13)]
    report = decide(replace(CLEAN, findings=(failing([*cases, Item("t::tax", "t.py", 9)]),)))
    rows = [row.text_content() for row in page(render_markdown(report, CONTEXT)).xpath("//li")]
    assert rows == ["t.py:3 t::total — assert 1 == 0 12 cases: [1], [2], [3] and 9 more.", "t.py:9 t::tax"]
    assert render_text(report).count("t::total") == 1
