import pytest

from tests.support.cart import FILES, PATH, ROUNDS
from tests.support.results import collected
from tests.support.scenario import Commit, judged

ROUNDING = "tests.test_cart::test_rounds_half_even"


@pytest.mark.parametrize(
    ("new", "results"),
    [
        pytest.param("", collected(), id="gone"),
        pytest.param(ROUNDS.replace("== 2", "== 3"), collected(fail=[ROUNDING]), id="failing"),
        pytest.param("@pytest.mark.skip\n" + ROUNDS, collected(skip=[ROUNDING]), id="skipped"),
        pytest.param(ROUNDS.replace("even", "evenly"), collected(), id="renamed"),
    ],
)
def test_a_pinned_test(new, results):
    base = Commit(FILES, tests=collected(), policy={"pinned": ["tests/test_cart.py::test_rounds_half_even"]})
    found = judged(base, base.edited(PATH, ROUNDS, new, tests=results)).finding("tripwire-broken")
    assert (found["severity"], found["acceptable"]) == ("critical", False)
    assert [item["name"] for item in found["items"]] == [ROUNDING]


def test_a_pin_that_the_base_breaks_only_warns():
    base = Commit(FILES, tests=collected(), policy={"pinned": ["*::test_never_written", "*::test_is_positive[1]"]})
    run = judged(base, base.changed())
    assert (run.result, run.names("tripwire-broken")) == ("warn", ["*::test_never_written"])
