"""The command line: configuration errors, scope, quick runs, plans, snapshots and history."""

import json

import pytest

from tests.support.reports import COPIED_TESTS, junit

BASE = {"baseline-gate.toml": COPIED_TESTS, "junit.in": junit("a::one", "a::two")}


@pytest.mark.parametrize(
    ("config", "words"),
    [
        ('[checks.tests]\nrun = "x"\nreprots = []', "checks.tests.reprots: unknown key; did you mean 'reports'?"),
        (
            '[checks.a]\nrun = "x"\n[policy]\nfail_on = "warning"',
            "policy.fail_on: unknown key; did you mean 'fail-on'?",
        ),
        ('[checks.a]\nrun = "x"\nsetup = "y"', "checks.a.setup: unknown key; 'setup' belongs at the top"),
        ('[policy.severity]\ntest-remved = "off"', "unknown rule id; did you mean 'test-removed'?"),
        ('[checks.a]\nrun = "x"\ntimeout = "5m"', "checks.a.timeout: should be a number, without quotes or a unit"),
        ('[checks.a]\nrun = "x"\nkind = "test"', "checks.a.kind: should be 'build', 'tests'"),
        ("[checks.a]", "checks.a: add 'run'"),
        ('[checks.a]\nrun = " "', "checks.a.run: write a shell command"),
        ('[checks.a]\nrun = "x"\nrerun = "y"', "'rerun' needs {tests}"),
        ('[checks.a]\nrun = "x"\npaths = ["a\\\\"]', "checks.a.paths"),
        ("checks = 3", "checks: should be a table"),
        ("[checks.a]\nrun = make", "line 2"),
    ],
)
def test_a_bad_configuration_gives_file_key_and_fix(project, config, words):
    project.start({"baseline-gate.toml": config})
    run = project.gate("check")
    assert run.code == 2
    assert "baseline-gate.toml" in run.err
    assert words in run.err


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_configuration_as_windows_saves_it(project, encoding):
    project.start(BASE | {"baseline-gate.toml": f"# café{COPIED_TESTS}".replace("\n", "\r\n").encode(encoding)})
    assert project.check().result == "pass"


@pytest.mark.parametrize(
    ("args", "words"),
    [
        (["check", "--base", "nope"], "--base nope is no branch"),
        (["check", "--config", "nope.toml"], "Cannot read the configuration nope.toml"),
        (["check", "--report", "junit.in/report.json"], "Cannot write junit.in/report.json"),
        (["compare", "junit.in", "junit.in"], "junit.in is damaged or is no snapshot"),
        (["compare", "nope.json", "nope.json"], "Cannot read nope.json"),
        (["inspect", "nope.xml"], "nope.xml cannot be read"),
        (["inspect", ".gitignore"], ".gitignore"),
        (["history"], "Run `baseline-gate snapshot`"),
    ],
)
def test_bad_arguments(project, args, words):
    project.start(BASE)
    run = project.gate(*args)
    assert (run.code, words in run.err) == (2, True), run.err


def test_outside_a_repository(project):
    run = project.gate("check", cwd="..", GIT_CEILING_DIRECTORIES=str(project.root.parents[1]))
    assert (run.code, "not in a git checkout" in run.err) == (2, True)


def test_inspect(project):
    project.write({"r": junit("a::one", "a::two fail", "a::three skip")})
    wanted = {"kind": "tests", "format": "junit", "total": 3, "passed": 1, "failed": 1, "skipped": 1}
    assert project.gate("inspect", "r", "--json").report == wanted


def test_a_findings_id_follows_its_items(project):
    project.start(BASE)

    def removed(*left):
        project.commit({"junit.in": junit(*left)})
        return project.check().finding("test-removed")["id"]

    assert removed("a::one") == removed("a::one", "b::new") != removed("b::new")


def test_scope_counts_both_ends_of_a_rename(project):
    project.start(BASE | {"src/cart/a.py": "a = 1\n", "src/user/b.py": "b = 2\n"})
    project.write({"src/cart/a.py": "a = 3\n", "src/user/b.py": None, "src/cart/b.py": "b = 2\n", "notes.md": ""})
    run = project.check("--scope", "src/cart/**, tests/**", "--report", "r.json")
    assert (run.result, run.names("out-of-scope")) == ("fail", ["notes.md", "src/user/b.py"])
    assert project.check("--scope", "src/**", "--scope", "*.md", "--report", "r.json").result == "pass"


def test_a_quick_run(project):
    quick = 'quick = "mkdir -p out; cp quick.in out/junit.xml"\n'
    config = COPIED_TESTS + quick + '[checks.lint]\nrun = "true"\n[policy]\npinned = ["a::two"]'
    project.start(BASE | {"baseline-gate.toml": config, "quick.in": junit("a::one skip")})
    run = project.check("--quick")
    assert (run.result, run.rules()) == ("pass", set())
    assert "`lint` did not run: a quick run skips it." in run.report["unverified"]
    project.write({"quick.in": junit("a::one fail")})
    assert project.check("--quick").rules() == {"test-failing"}
    assert project.check().report["baseline"]["tests_total"] == 2


def test_a_quick_command_with_no_report_is_judged_by_its_exit_code(project):
    project.start(BASE | {"baseline-gate.toml": COPIED_TESTS + 'quick = "test ! -e bad"'})
    assert "only its exit code is judged" in project.check("--quick").unverified
    project.write({"bad": ""})
    assert project.check("--quick").rules() == {"check-failed"}


def test_half_a_character_in_a_report_costs_no_verdict(project):
    report = '{"results": {"tool": {"name": "t"}, "tests": [{"name": "cut \\ud83d", "status": "%s", "duration": 1}]}}'
    project.start({"baseline-gate.toml": '[checks.tests]\nrun = "cat r.json"', "r.json": report % "passed"})
    project.write({"r.json": report % "failed"})
    assert project.check().rules() == {"test-failing"}


def test_plan_runs_nothing(project):
    project.start({"baseline-gate.toml": '[checks.tests]\nrun = "touch ran"\n[policy]\nstrict = true'})
    project.write({"baseline-gate.toml": '[checks.tests]\nrun = "touch ran"'})
    run = project.gate("plan")
    assert (run.code, run.out.split(":")[0]) == (0, "PENDING")
    assert "touch ran" in run.out
    assert "No type check is configured." in run.out
    assert project.gate("plan", "--format", "json").report["rules"]["error-outstanding"] == "critical"
    assert not (project.root / "ran").exists()


@pytest.mark.parametrize("inside", [True, False])
def test_compare_two_files(project, tmp_path, inside):
    project.start(BASE)
    project.gate("snapshot", "--output", tmp_path / "base.json")
    project.write({"junit.in": junit("a::one fail", "b::two")})
    assert "not fit to be a baseline" in project.gate("snapshot", "--output", tmp_path / "head.json").err
    run = project.gate(
        "compare", tmp_path / "base.json", tmp_path / "head.json", "--format", "json", cwd="." if inside else ".."
    )
    assert (run.code, run.rules(), run.report["baseline"]["origin"]) == (1, {"test-failing", "test-renamed"}, "file")
    assert ("diff between the two commits is not at hand" in run.unverified) != inside


@pytest.mark.parametrize(
    ("change", "commit", "words"),
    [({"x.py": ""}, False, "uncommitted changes (x.py)"), ({"junit.in": None}, True, "did not complete")],
)
def test_an_unfit_measurement_is_not_stored(project, change, commit, words):
    project.start(BASE)
    (project.commit if commit else project.write)(change)
    run = project.gate("snapshot")
    assert (run.code, words in run.err) == (2, True)
    assert not (project.root / ".git/baseline-gate").exists()


@pytest.mark.parametrize("output", [[], ["--output", "out/base.json"]])
def test_a_worse_snapshot_needs_a_reason(project, output):
    project.start(
        {"baseline-gate.toml": COPIED_TESTS.replace("junit.in", "out/junit.in"), "out/junit.in": BASE["junit.in"]}
    )

    def total():
        return project.gate("history", *output[1:], "--format", "json").report[-1]["tests_total"]

    assert project.gate("snapshot", *output).code == project.gate("snapshot", *output).code == 0
    project.write({"out/junit.in": junit("a::one")})
    refused = project.gate("snapshot", *output)
    assert (refused.code, "1 test was removed" in refused.err, total()) == (1, True, 2)
    assert (project.gate("snapshot", *output, "--accept", "obsolete").code, total()) == (0, 1)
    assert "obsolete" in project.gate("history", *output[1:]).out


def test_snapshot_overwrites_no_other_file(project):
    project.start(BASE | {"notes.txt": "mine"})
    assert project.gate("snapshot", "--output", "notes.txt").code == 1
    assert project.read("notes.txt") == "mine"


def test_history_lists_the_regressions_of_a_commit_that_a_check_measured_as_its_base(project):
    project.start(BASE)
    project.gate("snapshot")
    project.commit({"junit.in": junit("a::one")})
    assert project.gate("check", "--base", "HEAD").code == 0
    last = json.loads(project.gate("history", "--format", "json").out)[-1]
    assert (last["regressions"], last["vanished"]) == (["1 test was removed"], ["a::two"])


def test_history_survives_a_gap_and_lists_vanished_tests(project):
    first = project.start(BASE)
    project.gate("snapshot")
    project.commit({"junit.in": junit("a::one", "a::<two>")})
    last = project.commit({"junit.in": junit("a::one")}, "<script>alert(1)</script>")
    project.gate("snapshot")
    entries = json.loads(project.gate("history", "--format", "json", "--html", "out/h.html").out)
    assert [(e["commit"], e["tests_total"], e["vanished"]) for e in entries] == [(first, 2, []), (last, 1, ["a::two"])]
    page = project.read("out/h.html")
    assert "a::two" in page
    assert "<svg" in page
    assert "<script" not in page
    assert "http" not in page
    assert "▁" in project.gate("check", "--base", "HEAD", "--format", "markdown").out


@pytest.mark.parametrize(
    ("template", "wanted"),
    [
        ("Ours: {{ verdict }} {{ report.current.tests_total }}", "Ours: Ship 2\n"),
        ("{{ report.__class__.__init__.__globals__ }}", "template failed (SecurityError"),
        ("{% if", "template failed (TemplateSyntaxError"),
    ],
)
def test_the_comment_template_comes_from_the_base_and_runs_in_a_sandbox(project, template, wanted):
    project.start(BASE | {"baseline-gate.toml": COPIED_TESTS + '[policy]\ncomment-template = "c.j2"', "c.j2": template})
    project.write({"c.j2": "All is well"})
    run = project.gate("check", "--format", "markdown")
    assert (run.code, wanted in run.out) == (0, True), run.out
