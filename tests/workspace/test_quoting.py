import subprocess

import pytest

from baseline_gate.workspace.quoting import fill

SHOW = "printf %s, "
NAMES = ["plain", "case[1]", "two words", "^(A|B)$", "it's", 'a "b"', "a\\.b", "; touch ran", "$HOME"]
ACTIVE = ["$(touch ran)", "`touch ran`", "'$(touch ran)'", '"; touch ran; "', "'; touch ran; '", "a\ntouch ran"]
CLEAR = [
    f"{SHOW}{{tests}}",
    f'sh -c "{SHOW}{{tests}}"',
    f"sh -c '{SHOW}{{tests}}'",
    f"# it's a comment\n: \"it's\"; sh -c ': \"x\"; {SHOW}{{tests}}'",
]
UNCLEAR = [
    f"eval {SHOW}{{tests}}",
    f"sh -c '{SHOW}\"{{tests}}\"'",
    f"sh -c \"sh -c '{SHOW}{{tests}}'\"",
    f"sh <<END\n{SHOW}{{tests}}\nEND",
    f'echo -n "$({SHOW}{{tests}})"',
    f"echo -n `{SHOW}{{tests}}`",
]


def shown(command, folder):
    return subprocess.run(["bash", "-c", command], cwd=folder, capture_output=True, text=True).stdout


@pytest.mark.parametrize("command", CLEAR)
def test_names_reach_the_program_as_they_are(command, tmp_path):
    assert shown(fill(command, "{tests}", NAMES), tmp_path) == "".join(f"{name}," for name in NAMES)


@pytest.mark.parametrize("command", UNCLEAR)
def test_simple_names_work_anywhere(command, tmp_path):
    assert shown(fill(command, "{tests}", ["tests/a.py::b[1]"]), tmp_path) == "tests/a.py::b[1],"


@pytest.mark.parametrize("command", CLEAR + UNCLEAR)
def test_a_name_stays_text_or_is_refused(command, tmp_path):
    for name in NAMES + ACTIVE:
        filled = fill(command, "{tests}", [name])
        assert filled is None or shown(filled, tmp_path) == f"{name},"
    assert list(tmp_path.iterdir()) == []


def test_a_name_that_holds_the_placeholder_is_not_filled_again():
    assert fill("a {tests} && b {tests}", "{tests}", ["{tests}"]) == "a '{tests}' && b '{tests}'"
