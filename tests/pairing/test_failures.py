"""Whether an old failure excuses the head's."""

from dataclasses import replace

import pytest

from baseline_gate.model.cases import Cases, Outcome
from tests.support.results import ran
from tests.support.scenario import Commit, judged

FILES = {"test_a.py": "def test_one():\n    assert old_name()\n"}


def failing(detail):
    cases = Cases()
    cases.add("test_a", "test_one", Outcome.FAILED, detail)
    return replace(ran("test_a::test_one fail"), cases=cases)


@pytest.mark.parametrize(
    ("before", "after", "rule"),
    [
        ("timeout", "assert 3 == 4", "test-failing"),
        ("assert 3 == 4", "assert 2 == 4", "test-failing"),
        ("", "assert 2 == 4", "test-failing"),
        ("assert False\n>   assert a()", "assert False\n>   assert b()", "test-failing"),
        ("assert False\n>   assert old_name()", "assert False\n>   assert new_name()", "test-still-failing"),
        ("panicked at src/lib.rs:10:5:\nno", "panicked at src/lib.rs:14:5:\nno", "test-still-failing"),
        ("localhost:4001 refused after 0.31s", "localhost:5377 refused after 0.2s", "test-still-failing"),
        ("expected 1\n> 12 |   expect(a)", "expected 1\n> 14 |   expect(a)", "test-still-failing"),
        ("missing {'a', 'b'}", "missing {'b', 'a'}", "test-still-failing"),
    ],
)
def test_only_the_same_failure_is_old(before, after, rule):
    base = Commit(FILES, tests=failing(before))
    head = base.edited("test_a.py", "old_name", "new_name", tests=failing(after))
    assert judged(base, head).rules() == {rule}


def test_a_pinned_test_that_fails_in_a_new_way_breaks_its_tripwire():
    base = Commit(FILES, tests=failing("timeout"), policy={"pinned": ["test_a::*"]})
    assert "tripwire-broken" in judged(base, base.changed(tests=failing("assert 3 == 4"))).rules("critical")
