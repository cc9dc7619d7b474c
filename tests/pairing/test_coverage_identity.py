"""Coverage is compared like with like, whatever the two reports happen to list."""

from dataclasses import replace

import pytest

from baseline_gate.model.coverage import FileCoverage
from tests.support.reports import numbered
from tests.support.results import ran
from tests.support.scenario import Commit, judged, merged

FILES = {"a.js": numbered(4, "a"), "b.js": numbered(4, "b"), "ui/a.js": numbered(4, "ui")}
NEW_TEST = {"test/b.test.js": numbered(3, "test")}


def covering(marks):
    return ran("a::one", coverage=marks)


BASE = Commit(FILES, tests=covering({"a.js": "+++ "}))


@pytest.mark.parametrize(
    "marks",
    [
        pytest.param({"a.js": "+++ ", "b.js": "+---"}, id="it loads an old file"),
        pytest.param({"a.js": "+++-"}, id="it instantiates a template"),
        pytest.param({"a.js": "+++ ", "test/b.test.js": "+--"}, id="its own lines do not run"),
    ],
)
def test_adding_a_test_lowers_nothing(marks):
    rules = judged(BASE, BASE.changed(NEW_TEST, tests=covering(marks))).rules()
    assert not rules & {"coverage-dropped", "coverage-raised"}


def test_branches_that_a_new_test_reveals_are_old_debt():
    def with_branches(branches, taken):
        return replace(ran("a::one"), coverage={"a.js": FileCoverage(0b110, 0b110, branches, taken)})

    base = Commit(FILES, tests=with_branches((0b010,), (0b010,)))
    assert judged(base, base.changed(NEW_TEST, tests=with_branches((0b110, 0b110), (0b100, 0b010)))).rules() == set()
    assert judged(base, base.changed(tests=with_branches((0b010,), (0,)))).rules() == {"coverage-dropped"}


def test_lines_added_to_a_newly_listed_file_are_charged():
    head = BASE.changed({"b.js": numbered(6, "b")}, tests=covering({"a.js": "+++ ", "b.js": "-+----"}))
    (item,) = judged(BASE, head).finding("coverage-dropped")["items"]
    assert (item["path"], item["note"]) == ("b.js", "2 more lines missed")


def test_a_total_that_falls_by_old_debt_is_explained():
    run = judged(BASE, BASE.changed(NEW_TEST, tests=covering({"a.js": "+++ ", "b.js": "---+"})))
    assert "Line coverage fell 42.9 points to 57.1%, as the reports list more old code" in run.unverified


def test_newly_listed_debt_does_not_erode_the_next_change():
    base = merged(Commit(), Commit(FILES, tests=covering({"a.js": "+" * 1000})))
    base = merged(base, base.changed(NEW_TEST, tests=covering({"a.js": "+" * 1000, "b.js": "-" * 500})))
    head = base.changed(tests=covering({"a.js": "+" * 999 + "-", "b.js": "-" * 500}))
    assert judged(base, head).rules() == set()


@pytest.mark.parametrize(
    ("stored", "now"),
    [
        pytest.param({"a.js": "++--", "/usr/include/x.h": "++++"}, {"a.js": "++--"}, id="covered outside file"),
        pytest.param({"a.js": "++--", "node_modules/x/x.js": "----"}, {"a.js": "++--"}, id="missed dependency"),
        pytest.param({"a.js": "++++"}, {"a.js": "++--", "ui/a.js": "--++"}, id="namesakes that shared lines"),
        pytest.param({"a.js": "+---", "com/acme/b.js": "++"}, {"a.js": "+---", "b.js": "++"}, id="unresolved path"),
    ],
)
def test_what_the_first_readers_stored_causes_no_finding(stored, now):
    base = Commit(FILES, tests=replace(covering(stored), reader=1))
    assert judged(base, base.changed({"README.md": "Hello\n"}, tests=covering(now))).rules() == set()


def test_a_real_drop_shows_against_what_the_first_readers_stored():
    base = Commit(FILES, tests=replace(covering({"a.js": "++++", "/usr/include/x.h": "--------"}), reader=1))
    assert judged(base, base.changed(tests=covering({"a.js": "++--"}))).rules() == {"coverage-dropped"}
