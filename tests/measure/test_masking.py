"""The values of secret variables stay out of all that the gate shows and stores."""

import pytest

from baseline_gate.github.console import Console
from baseline_gate.github.redaction import Secrets
from baseline_gate.model.secrets import SecretValues
from baseline_gate.render.progress import Progress

KEY = "made-up-0123456789-abcdefghij"


@pytest.mark.parametrize(
    "name", ["MODEL_API_KEY", "HF_TOKEN", "PGPASSWORD", "SECRET_KEY_BASE", "apiKey", "DB_PASS", "API_KEY2", "KEY"]
)
def test_names_of_secrets(name):
    assert SecretValues.of({name: KEY}).mask(f"401 for {KEY}.") == "401 for ***."


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("KEYBOARD", KEY),
        ("MONKEY", KEY),
        ("TOKENIZERS_PARALLELISM", KEY),
        ("SSH_AUTH_SOCK", KEY),
        ("PWD", "/Users/Someone"),
        ("APP_CREDENTIALS", "/run/keys/app.json"),
        ("USE_TOKEN", "true"),
    ],
)
def test_what_is_no_secret(name, value):
    assert SecretValues.of({name: value}).mask(value) == value


@pytest.mark.parametrize(
    ("value", "shown", "expected"),
    [
        (KEY, f"got '{KEY[:15]}…'", "got '***…'"),
        (KEY, f"'{KEY[:12]}...{KEY[-13:]}'", "'***...***'"),
        ('pa"ss/wo+rd', 'pa\\"ss/wo+rd pa%22ss%2Fwo%2Brd', "*** ***"),
        ("first-line-1\nsecond-line-2", "  second-line-2", "  ***"),
    ],
)
def test_a_secret_that_is_cut_or_escaped(value, shown, expected):
    assert SecretValues.of({"A_KEY": value}).mask(shown) == expected


def test_a_secret_that_is_printed_in_two_pieces(capsys):
    log = Progress(True, SecretValues.of({"A_KEY": KEY}))
    log.output(f"a {KEY[:5]}")
    log.output(f"{KEY[5:]} b")
    log.say("done")
    assert capsys.readouterr().err == "a *** b\ndone\n"


def test_the_actions_log_masks_a_projects_secret_in_two_pieces(capsys):
    log = Console(Secrets([], SecretValues.of({"A_KEY": KEY})))
    log.output(f"a {KEY[:12]}")
    log.output(f"{KEY[12:]} b\n")
    assert capsys.readouterr().out.endswith("\na *** b\n")


CONFIG = """
[checks.tests]
run = "mkdir -p out; bash tests.sh > out/junit.xml; ! grep -q failure out/junit.xml"
reports = ["out/junit.xml"]
[checks.lint]
run = "bash leak.sh 'a.py:1:1: E1 bad'"
[checks.types]
run = "bash leak.sh crashed >&2"
[checks.golden]
kind = "probes"
cases = "cases.jsonl"
run = "bash leak.sh said || :"
"""
TESTS = "echo \"<testsuite><testcase name='postgres'>%s</testcase><testcase name='a[$MODEL_KEY]'/></testsuite>\""


def test_no_kind_of_check_shows_or_stores_a_secret(project, tmp_path):
    files = {"baseline-gate.toml": CONFIG, "cases.jsonl": '{"id": "a", "input": "", "equals": ""}', "a.py": "a = 1"}
    project.start(files | {"tests.sh": TESTS % "", "leak.sh": ""})
    failure = "<failure message='$MODEL_KEY $DB_PASSWORD'/>"
    project.commit({"tests.sh": TESTS % failure, "leak.sh": 'echo "$1 $MODEL_KEY"; exit 1'})
    env = {"MODEL_KEY": KEY, "DB_PASSWORD": "postgres"}
    run = project.gate("check", "--verbose", "--format", "markdown", "--report", tmp_path / "report.json", **env)
    stored = project.gate("snapshot", "--output", tmp_path / "snapshot.json", **env)

    texts = [run.out, run.err, *((tmp_path / name).read_text() for name in ("report.json", "snapshot.json"))]
    for text in texts:
        assert KEY not in text and all(f"{word} ***" in text.replace("\\", "") for word in ("bad", "crashed", "said"))
    assert KEY not in stored.err and '"postgres"' in texts[2] and "*** ***" in texts[2]
    assert "test-removed" not in texts[2]
    assert not any(KEY in path.read_text() for path in project.root.glob(".git/baseline-gate/*/*.json"))
