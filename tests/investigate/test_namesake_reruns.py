"""Extra runs answer for each namesake on its own."""

from tests.support.reports import junit

COMMAND = "mkdir -p out; cp a.in out/a.xml; cp b.in out/b.xml; if [ ! -e $ONCE ]; then cp first.in out/a.xml; fi"
CONFIG = f"""
[checks.tests]
run = "{COMMAND}; if [ -e broken ]; then touch $ONCE; fi"
rerun = "{COMMAND}; : {{tests}}"
reports = ["out/a.xml", "out/b.xml"]
"""


def test_a_flake_on_one_leg_does_not_excuse_the_failure_on_another(project, tmp_path):
    passing, failing = junit("s::one"), junit("s::one fail")
    project.start({"baseline-gate.toml": CONFIG, "a.in": passing, "b.in": passing, "first.in": passing})
    project.write({"first.in": failing, "b.in": failing, "broken": "yes"})
    run = project.check(ONCE=str(tmp_path / "once"))
    assert run.finding("test-flaky")["items"][0]["note"].startswith("On out/a.xml.")
    assert run.finding("test-failing")["items"][0]["note"].startswith("On out/b.xml. Failed all")
