"""Golden sets: what runs, and what each class of case is charged with."""

import io

import pytest

from baseline_gate.formats.report_file import load_report
from baseline_gate.render.markdown import Context, render_markdown
from tests.probes.sets import case, config, items, lines, rows, start

SCORE = 'score = "bash judge.sh"'
JUDGE = {"judge.sh": "source ./scale.sh\ngrep -o '\"output\": \"[0-9.]*' | cut -d'\"' -f4\n", "scale.sh": ""}


def test_each_class_has_its_rule_and_its_place(project):
    start(
        project,
        case("fine", contains="fine"),
        case("usual", "a1", "pass", equals="a1"),
        case("incident", "a2", "fail", lacks="b"),
        case("plain", "a3", matches="^a"),
    )
    project.write({"app.sed": "s/a/b/"})
    run = project.check()

    assert run.names("golden-flipped") == ["usual"] and run.finding("golden-flipped")["severity"] == "warning"
    assert run.names("probe-failing") == ["plain"]
    assert not run.finding("tripwire-broken")["acceptable"]
    item = items(run, "tripwire-broken")["incident"]
    assert (item["path"], item["line"], item["detail"]) == ("cases.jsonl", 3, "expected to lack 'b', got 'b2'")
    assert list(rows(run)) == ["usual", "incident", "plain", "fine"]


def test_the_bases_version_of_a_tripwire_decides(project):
    incident = {"input": "safe text", "class": "fail", "contains": "safe", "lacks": "leak"}
    edits = {
        "demoted": {"class": "pass"},
        "unclassed": {"class": None},
        "other-input": {"input": "safe"},
        "dropped": {"lacks": None},
        "emptied": {"lacks": None, "contains": None},
        "shorter": {"contains": "saf"},
        "longer": {"lacks": "leaked"},
        "new-id": {"id": "other"},
    }
    tightened = {
        "more": {"matches": "text$"},
        "stricter": {"contains": "safe t", "lacks": "lea"},
        "exact": {"contains": None, "lacks": None, "equals": "safe text"},
    }
    start(project, *({"id": name} | incident for name in ["deleted", *edits, *tightened]))
    project.write({"cases.jsonl": lines(*({"id": n} | incident | e for n, e in (edits | tightened).items()))})
    run = project.check()

    assert set(run.names("tripwire-broken")) == {"deleted", *edits}
    assert items(run, "tripwire-broken")["deleted"]["at_base"]
    assert set(run.names("expectation-changed")) == set(tightened)


@pytest.mark.parametrize("policy", ["measure", "first-run"])
def test_a_tripwire_retires_only_by_a_policy_that_merged_first(project, policy):
    kept, extra = case("kept", equals="kept"), f'[policy]\nmissing-baseline = "{policy}"\nretired = ["old"%s]'
    start(project, kept, case("old", None, "fail", lacks="x"), case("new", None, "fail", lacks="x"), extra=extra % "")
    project.write({"cases.jsonl": lines(kept), "baseline-gate.toml": config(extra % ', "new"')})
    run = project.check()
    assert run.names("tripwire-broken") == ["new"]
    assert items(run, "expectation-changed")["old"]["note"] == "The policy retires it."


def test_removing_the_check_breaks_its_tripwires_and_renaming_it_does_not(project):
    start(project, case("incident", None, "fail", lacks="x"))
    project.write({"baseline-gate.toml": '[checks.build]\nrun = "true"'})
    assert project.check().names("tripwire-broken") == ["incident"]
    project.write({"baseline-gate.toml": config().replace("golden", "renamed")})
    assert "tripwire-broken" not in project.check().rules()


def test_paths_do_not_hide_an_edit_to_the_cases(project):
    kept = case("kept", equals="kept")
    start(project, kept, case("incident", None, "fail", lacks="x"), extra='paths = ["app.sed"]')
    project.write({"cases.jsonl": lines(kept)})
    assert project.check().names("tripwire-broken") == ["incident"]


def test_a_new_mask_hides_nothing(project):
    start(
        project,
        case("lacks", "a 1", "fail", lacks="2"),
        case("untouched", "a", "fail", contains="a"),
        case("exact", "b", "fail", equals="b"),
        case("plain", "c 1", equals="c 1"),
        case("following", "d 1"),
        case("same", "e 3"),
    )
    project.write({"app.sed": "s/1/2/", "baseline-gate.toml": config(r"masks = ['\d']")})
    run = project.check()
    assert run.names("tripwire-broken") == ["lacks", "exact"]
    assert run.names("probe-failing") == ["plain"]
    assert run.names("output-changed") == ["following"]


def test_a_crash_or_a_time_out_lacks_nothing(project):
    cases = [case(name, None, "fail", lacks="secret") for name in ("exit 1", "sleep 20", "kill -9 $$", "nowhere", ":")]
    start(project, *cases, run="bash app.sh", extra="timeout = 1.5\njobs = 5\nretries = 0", files={"app.sh": "true"})
    project.write({"app.sh": 'eval "$(cat)"'})
    found = {name: item["detail"] for name, item in items(project.check(), "tripwire-broken").items()}
    assert list(found) == ["exit 1", "sleep 20", "kill -9 $$", "nowhere"]
    assert found["exit 1"] == "expected exit code 0, got 1"
    assert found["sleep 20"] == "timed out after 1.5 s"


@pytest.mark.parametrize(("policy", "result"), [("", "warn"), ("[policy]\nstrict = true", "fail")])
def test_old_failures_are_shown_and_not_charged(project, policy, result):
    failing = [case(str(group), None, group, contains="never") for group in ("pass", None, "fail")]
    start(project, *failing, case("fine", equals="fine"), extra=policy)
    project.write({"notes.txt": "x"})
    run = project.check()
    assert run.result == result
    assert run.names("test-still-failing")[:2] == ["pass", "None"]
    assert run.finding("tripwire-broken")["severity"] == "warning" and run.finding("tripwire-broken")["acceptable"]


def test_a_change_that_mends_a_broken_base_is_not_held_by_its_tripwires(project):
    start(project, case("incident", None, "fail", contains="never"), run="bash app.sh")
    project.write({"app.sh": "cat"})
    run = project.check()
    assert (run.result, run.finding("tripwire-broken")["severity"]) == ("warn", "warning")


def test_scores_drift_past_the_bound_on_enough_cases(project):
    start(project, *(case(n, n, "pass", matches=".") for n in ("1.2", "5", "9")), extra=SCORE, files=JUDGE)
    project.write({"app.sed": "s/1.2/2.2/;s/5/3/"})  # 1.2 to 2.2 is the bound itself
    assert project.check().result == "pass"

    project.write({"app.sed": "s/5/3/;s/9/11/"})
    run = project.check()
    assert run.rules() == {"score-drifted"}
    assert [(i["name"], i["after"]) for i in run.finding("score-drifted")["items"]] == [("5", "3"), ("9", "11")]
    assert rows(run)["5"]["delta"] == -2


def test_a_scorer_is_watched_in_its_command_and_its_files(project):
    start(project, case("1", equals="1"), extra=SCORE, files=JUDGE)
    project.write({"scale.sh": "# edited"})
    assert project.check().names("gate-changed") == ["scale.sh"]
    project.write({"scale.sh": "", "baseline-gate.toml": config('score = "echo 10"')})
    assert project.check().names("gate-changed") == ["checks.golden.score"]
    project.write({"baseline-gate.toml": config('score = "echo great"')})
    assert "printed 'great'" in project.check().finding("check-errored")["message"]


FLAKY = 'cat; [ "$BASELINE_GATE_RUN" = 2 ] || echo " ok"'


@pytest.mark.parametrize(("base", "rule"), [("cat; echo ' ok'", "probe-failing"), (FLAKY, "test-still-failing")])
def test_without_resampling_every_run_must_pass(project, base, rule):
    extra = "repeat = 3\nresample = 0"
    start(project, case("a", contains="ok"), run="bash app.sh", extra=extra, files={"app.sh": base})
    project.write({"app.sh": f"{FLAKY} # edited"})
    run = project.check()
    assert run.rules() == {rule}
    assert rows(run)["a"]["after"] == "unstable"
    assert rows(run)["a"]["reason"].startswith("unstable: 2 of 3 runs passed")


def test_cases_run_side_by_side_in_a_fixed_environment(project):
    meet = 'mkdir -p out; touch out/$(cat); until [ -e out/a ] && [ -e out/b ]; do sleep 0.02; done; echo "$TZ $LC_ALL'
    cases = [case(name, equals="UTC C.UTF-8 0") for name in "ab"]
    start(project, *cases, run=meet + ' $PYTHONHASHSEED"', extra="jobs = 2\ntimeout = 20")
    run = project.check(TZ="Asia/Tokyo", PYTHONHASHSEED="7")
    assert (run.result, run.report["current"]["probes_passed"]) == ("pass", 2)
    assert "golden: ran 2 of 2" in run.err


def test_a_named_requirement_needs_a_case(project):
    start(project, case("a", equals="a", covers=["REQ-1"]))
    assert project.check("--requires", "REQ-1").result == "pass"
    run = project.check("--requires", "REQ-1, REQ-2")
    assert (run.result, run.names("requirement-uncovered")) == ("warn", ["REQ-2"])
    assert "certifies regressions only" in run.unverified


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({"cases.jsonl": "\n\n"}, "an empty set proves nothing"),
        ({"cases.jsonl": None}, "cases.jsonl cannot be read"),
        ({"cases.jsonl": lines(case("a")) + "{oops\n"}, "cases.jsonl:2: not JSON"),
        ({"baseline-gate.toml": config(run="no-such-program")}, "no probe ran to its end"),
    ],
)
def test_a_set_that_cannot_run_never_passes(project, files, words):
    start(project, case("a"))
    project.write(files)
    run = project.check()
    assert run.code == 1 and words in run.finding("check-errored")["message"]
    assert not run.finding("check-errored")["acceptable"]


def test_a_quick_run_skips_probes_and_charges_nothing(project):
    start(project, case("a", None, "fail", equals="a"), extra='[checks.build]\nrun = "true"')
    project.write({"app.sed": "s/a/b/"})
    run = project.check("--quick", "--requires", "REQ-1")
    assert (run.result, run.report["probes"]) == ("pass", [])
    assert "`golden` did not run" in run.unverified


def test_the_comment_leads_with_changed_cases_and_the_summary_has_all(project):
    cases = [case(f"c{n}", "1", "pass", equals="1") for n in range(30)]
    start(project, *cases, case("<b>|@you", "2", "fail", equals="2"), extra=SCORE, files=JUDGE)
    project.write({"app.sed": "s/2/4/"})
    report = load_report(io.BytesIO(project.check().out.encode()), "report")
    comment, summary = render_markdown(report), render_markdown(report, Context(full=True))

    assert "golden: 30 of 31 pass · pass-class 30 of 30 · fail-class 0 of 1" in comment
    table = comment.partition("| Case | Class | Baseline | New | Delta | Reason |\n")[2].splitlines()
    assert table[1] == "| `<b>\\|@you` | fail | PASS 2 | **FAIL** 4 | +2 | expected '2', got '4' |"
    assert "`c29`" not in comment and "6 more in the job summary" in comment
    assert "`c29`" in summary


def test_snapshots_are_judged_alike_away_from_the_repository(project, tmp_path):
    start(project, case("incident", None, "fail", lacks="x"), case("following", "a"))
    project.gate("snapshot", "--output", tmp_path / "base.json")
    project.commit({"app.sed": "s/a/b/", "cases.jsonl": lines(case("following", "a"))})
    project.gate("snapshot", "--output", tmp_path / "head.json")
    run = project.gate("compare", "base.json", "head.json", "--format", "json", cwd=tmp_path)
    assert run.rules("critical") == {"tripwire-broken", "output-changed"}
