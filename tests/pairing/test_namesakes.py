"""Cases that share an id stay apart: in other files, packages and groups, as repeats, and on the legs of a matrix."""

import io
import json
from dataclasses import replace

import pytest

from baseline_gate.formats.snapshot_file import dump_snapshot, load_snapshot
from baseline_gate.pairing.lookup import Lookup, namesake_at
from tests.support.results import ran
from tests.support.runs import as_version_1, at, failing_with, reported
from tests.support.scenario import Commit, judged, report_of


def verdict(before, after, files=None, change=None, **options):
    base = Commit(files, tests=before, **options)
    return judged(base, base.changed(change, tests=after))


def notes(run, rule):
    return [item["note"] for item in run.finding(rule)["items"]]


def matrix(**legs):
    return reported(*(at(*tests, report=f"out/{leg}.xml") for leg, tests in legs.items()))


@pytest.mark.parametrize("part", ["file", "package", "group"])
class TestInOtherPlaces:
    def run(self, part, **outcomes):
        return reported(*(at(f"s::works {word}".strip(), **{part: place}) for place, word in outcomes.items()))

    def test_deleting_one_is_seen(self, part):
        run = verdict(self.run(part, menu="", button=""), self.run(part, button=""))
        assert run.names("test-removed") == ["s::works (menu)"]
        assert (run.report["baseline"]["tests_total"], run.report["current"]["tests_total"]) == (2, 1)

    def test_an_old_failure_does_not_hide_the_twins(self, part):
        run = verdict(self.run(part, menu="fail", button=""), self.run(part, button="fail", menu=""))
        assert (run.names("test-failing"), run.names("test-fixed")) == (["s::works (button)"], ["s::works (menu)"])

    def test_their_order_is_nothing(self, part):
        run = verdict(self.run(part, menu="fail", button="skip"), self.run(part, button="skip", menu="fail"))
        assert run.rules() == {"test-still-failing"}


class TestRepeats:
    def test_deleting_some_is_seen(self):
        run = verdict(ran(*["s::works"] * 3), ran("s::works"))
        assert run.names("test-removed") == ["s::works (#2)", "s::works (#3)"]

    @pytest.mark.parametrize("first", ["s::works", "s::works fail"])
    def test_an_old_failure_does_not_hide_the_twins(self, first):
        run = verdict(ran("s::works fail", "s::works"), ran(first, "s::works fail"))
        assert run.names("test-failing") == ["s::works (#2)"]

    def test_a_failure_is_known_by_its_trace_in_any_order(self):
        before = failing_with(ran("s::works fail", "s::works"), "1 != 2\n  at first (a.js:3:1)")
        after = failing_with(ran("s::works", "s::works fail"), "1 != 2\n  at first (a.js:9:1)")
        assert verdict(before, after).rules() == {"test-still-failing"}

    def test_a_pin_holds_every_one(self):
        run = verdict(ran("s::works", "s::works"), ran("s::works", "s::works skip"), policy={"pinned": ["s::works"]})
        assert run.names("tripwire-broken") == ["s::works (#2)"]


def exiting_0(*tests):
    return replace(ran(*tests), exit_code=0)


class TestRetries:
    ONE = "class CartTest {\n    void adds() {\n        check(1);\n    }\n}\n"

    def test_a_repeat_is_a_retry_where_the_run_succeeded_and_the_base_had_fewer(self):
        run = verdict(ran("s::one"), exiting_0("s::one fail", "s::one fail", "s::one"))
        assert (run.rules(), run.report["current"]["tests_total"]) == ({"test-flaky"}, 1)
        assert run.report["checks"][0]["status"] == "pass"

    def test_not_where_the_run_failed(self):
        assert verdict(ran("s::one"), ran("s::one fail", "s::one")).rules("critical") == {"test-failing"}

    def test_not_where_the_base_had_as_many(self):
        assert verdict(ran("s::one", "s::one"), exiting_0("s::one fail", "s::one")).rules() == {"test-failing"}

    def test_not_where_new_cases_are_named_by_their_parameters_alone(self):
        run = verdict(ran("s::one"), exiting_0("s::one", "s::[1] 1 fail", "s::[1] 1"))
        assert run.names("test-failing") == ["s::[1] 1"]

    @pytest.mark.parametrize(("edit", "rule"), [("void adds(int n) {}", "test-failing"), ("int n;", "test-flaky")])
    def test_not_where_the_change_defines_a_namesake(self, edit, rule):
        files, change = {"CartTest.java": self.ONE}, {"CartTest.java": self.ONE.replace("{\n", f"{{\n    {edit}\n", 1)}
        run = verdict(ran("CartTest::adds"), exiting_0("CartTest::adds fail", "CartTest::adds"), files, change)
        assert run.rules() - {"test-added"} == {rule}

    def test_retries_that_all_fail_are_one_failure(self):
        assert verdict(ran("s::one"), exiting_0(*["s::one fail"] * 3)).names("test-failing") == ["s::one"]

    def test_a_passing_attempt_of_a_namesake_excuses_nothing(self):
        after = exiting_0("s::one fail", "s::one", "s::one fail", "s::one")
        assert verdict(ran("s::one", "s::one"), after).rules() == {"test-failing"}

    def test_those_of_the_base_are_not_removed(self):
        assert verdict(exiting_0("s::one fail", "s::one"), ran("s::one")).rules() == set()

    def test_a_class_that_started_on_a_retry_is_flaky(self):
        after = exiting_0("s::initializationError fail", "s::one")
        assert verdict(ran("s::one"), after).rules() == {"test-flaky"}
        assert verdict(after, ran("s::one")).rules() == set()


BOTH = ("s::one", "s::two")
BROKEN = ("s::one fail", "s::two")


class TestLegs:
    def test_each_is_compared_with_itself_and_named(self):
        run = verdict(matrix(a=BROKEN, b=BOTH, c=BOTH), matrix(c=BROKEN, b=BROKEN, a=BROKEN))
        assert run.names("test-failing") == ["s::one"]
        assert notes(run, "test-failing") == ["On out/c.xml, out/b.xml."]
        assert notes(run, "test-still-failing") == ["On out/a.xml."]
        assert run.report["current"]["tests_total"] == 6

    def test_an_acceptance_on_one_does_not_reach_another(self):
        def finding_id(**legs):
            return verdict(matrix(a=BOTH, b=BOTH), matrix(**legs)).finding("test-failing")["id"]

        alone = verdict(ran(*BOTH), ran(*BROKEN)).finding("test-failing")["id"]
        assert len({finding_id(a=BROKEN, b=BOTH), finding_id(a=BOTH, b=BROKEN), alone}) == 3
        assert finding_id(a=BROKEN, b=BROKEN) == alone

    def test_a_deleted_test_is_one_removal(self):
        run = verdict(matrix(a=BOTH, b=BOTH), matrix(a=BOTH[:1], b=BOTH[:1]))
        assert run.finding("test-removed")["message"] == "1 test was removed"

    def test_a_test_that_leaves_one_is_removed_there(self):
        run = verdict(matrix(a=BOTH, b=BOTH), matrix(a=BOTH, b=BOTH[:1]))
        assert (run.names("test-removed"), notes(run, "test-removed")) == (["s::two"], ["On out/b.xml."])

    def test_a_test_that_is_skipped_on_one(self):
        skipping = matrix(a=BOTH, b=("s::one skip", "s::two"))
        assert notes(verdict(matrix(a=BOTH, b=BOTH), skipping), "test-skipped") == ["On out/b.xml."]
        assert verdict(skipping, skipping, policy={"pinned": ["s::one"]}).rules() == set()

    def test_a_lost_one_is_named(self):
        run = verdict(matrix(linux=BOTH, mac=BOTH), matrix(mac=BOTH))
        assert (run.result, run.names("test-removed")) == ("fail", ["out/linux.xml"])

    @pytest.mark.parametrize("successor", [{}, {"bsd": BOTH}])
    def test_one_that_the_change_drops_or_replaces_is_a_warning(self, successor):
        change = None if successor else {"ci.yml": "os: [mac]\n"}
        before, after = matrix(linux=BOTH, mac=BOTH), matrix(mac=BOTH, **successor)
        run = verdict(before, after, {"ci.yml": "os: [linux, mac]\n"}, change)
        assert (run.rules(), run.names("test-cases-reduced")) == ({"test-cases-reduced"}, ["out/linux.xml"])

    @pytest.mark.parametrize(("second", "rule"), [(BOTH, "test-failing"), (BROKEN, "test-still-failing")])
    def test_a_failure_on_a_new_one_is_old_only_if_it_was_everywhere(self, second, rule):
        run = verdict(matrix(a=BROKEN, b=second), matrix(a=BROKEN, b=second, c=("s::one fail", "s::two skip")))
        assert run.rules() == {rule, "test-still-failing"}
        assert "out/c.xml" in notes(run, rule)[0]

    def test_projects_within_one_report(self):
        def run(chromium):
            return reported(at(*chromium, host="chromium"), at(*BROKEN, host="webkit"))

        assert notes(verdict(run(BOTH), run(BROKEN)), "test-failing") == ["On chromium."]
        assert verdict(run(BOTH), reported(at(*BROKEN, host="webkit"))).names("test-removed") == ["chromium"]

    def test_machines_are_not_legs(self):
        def run(first, second):
            return reported(at(*BROKEN, report="a.xml", host=first), at(*BOTH, report="b.xml", host=second))

        assert verdict(run("vm1", "vm2"), run("vm2", "vm1")).rules() == {"test-still-failing"}

    def test_legs_whose_names_differ_in_every_run(self):
        run = verdict(matrix(at0930=BROKEN, at0931=BOTH), matrix(at1140=BOTH, at1141=BROKEN))
        assert run.rules() == {"test-still-failing"}

    def test_reports_for_each_class_make_one_leg(self):
        def run(*classes):
            return reported(
                *(at(f"{name}::one", report=f"out/{jdk}/{name}.xml") for jdk in (17, 21) for name in classes)
            )

        removed = verdict(run("A", "B"), run("A"))
        assert (removed.names("test-removed"), notes(removed, "test-removed")) == (["B::one"], ["On out/17, out/21."])

    def test_shards_that_trade_tests(self):
        assert (
            verdict(matrix(s1=BOTH, s2=["s::three"]), matrix(s1=["s::three", "s::two"], s3=["s::one"])).rules() == set()
        )

    def test_shards_of_legs_that_trade_tests(self):
        before = matrix(old_1=BROKEN, old_2=["s::three"], new_1=BOTH, new_2=["s::three"])
        after = matrix(
            new_1=["s::two"], new_2=["s::three", "s::one"], old_1=["s::two"], old_2=["s::three", "s::one fail"]
        )
        assert verdict(before, after).rules() == {"test-still-failing"}


class TestAgainstVersion1:
    @pytest.mark.parametrize(
        ("folded", "now"),
        [
            ("s::one", ["s::one", "s::one skip", "s::one"]),
            ("s::one fail", ["s::one", "s::one fail", "s::one fail"]),
            ("s::one flaky", ["s::one fail", "s::one"]),
        ],
    )
    @pytest.mark.parametrize("part", ["file", "report", None])
    def test_a_folded_id_causes_nothing(self, folded, now, part):
        after = reported(*(at(test, **({part: f"p{index}"} if part else {})) for index, test in enumerate(now)))
        assert verdict(as_version_1(ran(folded)), after).rules() <= {"test-still-failing"}
        assert verdict(after, as_version_1(ran(folded))).rules() <= {"test-still-failing", "test-flaky"}

    def test_a_new_failure_and_a_removal_are_seen(self):
        run = verdict(as_version_1(ran(*BOTH)), matrix(a=["s::two"], b=["s::two fail"]))
        assert (run.names("test-failing"), run.names("test-removed")) == (["s::two"], ["s::one"])


def test_a_snapshot_keeps_them_apart():
    snapshot = Commit(tests=reported(at(*BOTH, *BOTH, host="a"), at(*BOTH, host="b", group="g"))).snapshot()
    assert load_snapshot(io.BytesIO(dump_snapshot(snapshot)), "s") == snapshot
    assert json.loads(dump_snapshot(snapshot))["checks"][0]["cases"]["folded"] is False


def test_a_finding_about_another_test_keeps_its_id():
    def finding_id(*others):
        base = Commit(tests=ran("s::one", *others))
        return report_of(base, base.changed(tests=ran("s::one fail", *others))).findings[0].id

    assert finding_id("s::twin", "s::twin") == finding_id()


@pytest.mark.parametrize(
    ("rerun", "row"),
    [
        (reported(at("s::one", file="b.js"), at("s::one", "s::one fail", file="a.js")), 2),
        (reported(at("s::one", file="b.js")), None),
        (reported(at("s::one", file="a.js")), None),
    ],
)
def test_a_rerun_answers_for_the_test_itself_or_not_at_all(rerun, row):
    first = reported(at("s::one", "s::one fail", file="a.js"), at("s::one", file="b.js")).cases
    assert Lookup(rerun.cases).row("s::one", namesake_at(first, 1)) == row


def test_a_rerun_on_another_leg_says_nothing():
    failing = namesake_at(matrix(a=BOTH, b=BROKEN).cases, 2)
    assert Lookup(matrix(a=BOTH).cases).row("s::one", failing) is None
    assert Lookup(matrix(b=BOTH).cases).row("s::one", failing) == 0
