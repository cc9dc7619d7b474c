"""Coverage from real report files and tools. The rules themselves are tested in tests/rules."""

from tests.support.project import PYTEST
from tests.support.reports import COPIED_COVERAGE, junit, lcov, numbered


def start(project, marks):
    sources = {path: numbered(len(line), path[0]) for path, line in marks.items()}
    project.start(
        {"baseline-gate.toml": COPIED_COVERAGE, "junit.in": junit("a::one"), "lcov.in": lcov(marks), **sources}
    )


def missing(count, total=1000):
    return "-" * count + "+" * (total - count)


def test_a_report_about_other_files_is_an_error(project):
    start(project, {"a.py": "+-"})
    project.write({"lcov.in": lcov({"/elsewhere/other.py": "++"})})
    run = project.check()
    assert "it has /elsewhere/other.py, the repository has a.py" in run.finding("check-errored")["message"]
    assert run.report["current"]["coverage_line"] is None


def test_dropping_the_coverage_report(project):
    start(project, {"a.py": "+-"})
    project.edit("baseline-gate.toml", ', "out/lcov.info"', "")
    assert project.check().finding("check-removed")["message"] == "`tests` no longer reports coverage"


def test_shards_merge_lines_and_branches(project):
    def shard(first, second):
        return f"SF:a.py\nDA:1,{first}\nDA:2,{second}\nDA:3,0\nBRDA:1,0,0,{first}\nBRDA:1,0,1,{second}\nend_of_record\n"

    config = '[checks.tests]\nrun = "mkdir -p out; cp *.in out"\nreports = ["out/*.in"]'
    project.start({"baseline-gate.toml": config, "a.py": numbered(3), "1.in": shard(1, 0), "2.in": shard(0, 1)})
    current = project.check().report["current"]
    assert (current["coverage_line"], current["coverage_branch"]) == (66.67, 100)


def test_a_lost_branch_with_real_coverage_py_in_a_sub_folder(project):
    config = PYTEST.replace(" --junit", " --cov=lib --cov-branch --cov-report=xml:out/c.xml --junit").replace(
        '["out', '["out/c.xml", "out'
    )
    source = "def sign(x):\n    y = 1\n    if x < 0:\n        y = -1\n    return y\n"
    test = "from lib.m import sign\ndef test_sign():\n    assert sign(-1) == -1\n    assert sign(1) == 1\n"
    project.start({"api/baseline-gate.toml": config, "api/lib/m.py": source, "api/test_m.py": test, "web/lib/m.py": ""})
    project.edit("api/test_m.py", "    assert sign(1) == 1\n", "")
    found = project.check(cwd="api").finding("coverage-dropped")
    assert found["message"] == "Branch coverage fell 50.0 points to 50.0%"
    assert [item["path"] for item in found["items"]] == ["api/lib/m.py"]


def test_snapshots_carry_the_branchs_best_coverage(project):
    start(project, {"a.py": missing(0)})
    project.gate("snapshot")
    project.commit({"lcov.in": lcov({"a.py": missing(10)})})
    assert project.gate("snapshot").code == 0
    project.write({"lcov.in": lcov({"a.py": missing(20)})})
    assert project.check("--base", "HEAD").rules() == {"coverage-eroded"}
    project.commit()
    assert project.gate("snapshot").code == 0
