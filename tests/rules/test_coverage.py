"""Total coverage, and the coverage of the changed lines."""

from dataclasses import replace

import pytest

from baseline_gate.model.coverage import FileCoverage, bitmap
from baseline_gate.render import table
from tests.support.reports import numbered
from tests.support.results import ran
from tests.support.scenario import Commit, judged, merged, report_of


def covering(marks):
    return ran("a::one", coverage=marks)


def start(marks):
    return Commit({path: numbered(len(line), path[0]) for path, line in marks.items()}, tests=covering(marks))


def missing(count, total=1000):
    return "-" * count + "+" * (total - count)


@pytest.mark.parametrize(("missed", "result"), [(10, "pass"), (11, "warn"), (19, "warn"), (20, "fail")])
def test_thresholds(missed, result):
    base = start({"a.py": missing(0)})
    run = judged(base, base.changed(tests=covering({"a.py": missing(missed)})))
    assert (run.result, run.report["current"]["coverage_line"]) == (result, 100 - missed / 10)


def test_a_drop_names_untouched_files():
    base = start({"a.py": "++++", "b.py": "++++"})
    run = judged(base, base.changed(tests=covering({"a.py": "++++", "b.py": "+---"})))
    (item,) = run.finding("coverage-dropped")["items"]
    assert (item["path"], item["before"], item["after"]) == ("b.py", "100.0%", "25.0%")
    assert item["note"] == "3 more lines missed; the change did not touch this file"


def test_deleting_covered_code_is_no_drop():
    base = start({"a.py": "++++++", "b.py": "+-"})
    run = judged(base, base.changed({"a.py": None}, tests=covering({"b.py": "+-"})))
    assert (run.rules(), run.report["current"]["coverage_line"]) == (set(), 50)


def test_a_rise():
    base = start({"a.py": "+-"})
    run = judged(base, base.changed(tests=covering({"a.py": "++"})))
    assert run.finding("coverage-raised")["message"] == "Line coverage rose 50.0 points to 100.0%"


def test_untested_changed_lines_come_as_ranges():
    base = start({"a.py": missing(0)})
    files = {"a.py": numbered(1000, "a") + numbered(7, "new")}
    run = judged(base, base.changed(files, tests=covering({"a.py": missing(0) + "-- -++-"})))
    assert [(i["line"], i["end_line"]) for i in run.finding("change-untested")["items"]] == [(1001, 1004), (1007, None)]
    assert (run.result, run.report["patch_coverage"]) == ("warn", 33.33)


def test_moving_untested_code_is_not_an_untested_change():
    base = start({"a.py": "++++++--", "b.py": "++"})
    moved = "".join(numbered(8, "a").splitlines(keepends=True)[6:])
    files = {"a.py": numbered(6, "a"), "b.py": numbered(2, "b") + moved}
    assert judged(base, base.changed(files, tests=covering({"a.py": "++++++", "b.py": "++--"}))).rules() == set()


def test_a_changed_file_that_no_report_mentions_is_unverified():
    base = start({"a.py": "++"})
    head = base.changed({"new.py": "x = 1\n", "notes.md": "x\n", "test_new.py": "x = 1\n"})
    assert "No coverage report mentions `new.py`." in judged(base, head).report["unverified"]


def test_small_drops_add_up_and_the_best_resets_once_that_merges():
    base = merged(Commit(), start({"a.py": missing(0)}))
    eroded = []
    for step in range(1, 7):
        head = base.changed(tests=covering({"a.py": missing(9 * step)}))
        eroded.append(judged(base, head).rules() == {"coverage-eroded"})
        base = merged(base, head)
    assert eroded == [False, False, True, False, False, True]


@pytest.mark.parametrize(
    ("before", "after", "message", "difference"),
    [
        (missing(75, 543), missing(83, 551), "Line coverage fell 1.3 points to 84.9%", "−1.3"),
        (missing(300, 2000), missing(290, 2000), "Line coverage rose 0.5 points to 85.5%", "+0.5"),
        (missing(297, 2000), missing(295, 2000), None, ""),
    ],
    ids=["fall", "rise", "too small to show"],
)
def test_the_finding_and_the_table_give_one_number(before, after, message, difference):
    base = start({"a.py": before})
    report = report_of(base, base.changed(tests=covering({"a.py": after})))
    assert [found.message for found in report.findings] == ([message] if message else [])
    assert next(row for row in table.rows(report) if row.name == "line coverage").difference == difference


def test_a_loss_points_at_the_first_line_that_is_newly_missed():
    base = start({"a.py": "+-++"})
    head = base.changed({"a.py": "new = 1\n" + numbered(4, "a")}, tests=covering({"a.py": "++-+-"}))
    assert judged(base, head).finding("coverage-dropped")["items"][0]["line"] == 5


def test_a_lost_branch_points_at_its_line_and_shows_branch_coverage():
    def with_branches(*taken):
        lines, both = bitmap([1, 2, 3]), bitmap([1, 3])
        return replace(
            ran("a::one"), coverage={"a.py": FileCoverage(lines, lines, (both, both), (both, bitmap(taken)))}
        )

    base = Commit({"a.py": numbered(3, "a")}, tests=with_branches(1, 3))
    (item,) = judged(base, base.changed(tests=with_branches(1))).finding("coverage-dropped")["items"]
    assert (item["line"], item["before"], item["after"]) == (3, "100.0%", "75.0%")


def test_probes_are_advised_only_where_the_project_has_some():
    base = start({"a.py": "++"})
    edit = {"a.py": numbered(2, "a") + "new = 1\n"}
    head = base.changed(edit, tests=covering({"a.py": "++-"}))
    assert judged(base, head).finding("change-untested")["advice"].endswith("an error case.")
    with_probes = head.changed(golden=replace(ran(), kind="probes", cases=None, probes=()))
    assert '{"id": "a-usual"' in judged(base, with_probes).finding("change-untested")["advice"]
