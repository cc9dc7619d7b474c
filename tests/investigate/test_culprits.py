"""Which file, with real pytest."""

from types import SimpleNamespace

import pytest

from baseline_gate.investigate.culprits import find_culprits, smallest
from baseline_gate.investigate.investigation import Answers
from baseline_gate.investigate.retries import FailingTest
from tests.investigate.shop import CONFIG, SHOP, item

TAXED = {
    "cart.py": "from tax import levy\n\n\ndef total(prices):\n    return sum(prices) + levy()\n",
    "tax.py": "def levy():\n    return 0\n",
}


def test_nothing_is_said_of_a_test_that_was_never_run_again():
    answers = Answers()
    failure = FailingTest(key=("tests", "a"), test=None, base_version=None, detail="wrong", row=0)
    find_culprits(None, None, SimpleNamespace(changes=[]), [failure], answers)
    assert answers.retries == {}


def test_one_file_among_many_is_named_in_the_comment(project):
    project.start(SHOP | {f"part{n}.py": "" for n in range(6)})
    project.write({f"part{n}.py": "A = 1\n" for n in range(6)} | {"tax.py": None, "notes.txt": "new"})
    project.edit("cart.py", "sum(prices)", "sum(prices[1:])")
    assert "**Caused by** `cart.py`." in project.gate("check", "--format", "markdown").out


def test_half_a_rename_is_not_blamed(project):
    project.start(SHOP | TAXED | {"tests/test_zone.py": "import zone\n\n\ndef test_zone():\n    assert zone.ID == 1\n"})
    project.git("checkout", "-q", "main")
    project.commit({"zone.py": "from cart import total\n\nID = 1\n"})
    project.edit("cart.py", "levy", "duty")
    project.edit("tax.py", "levy", "duty")
    project.edit("zone.py", "1", "2")
    assert item(project.check(), "test-failing")["culprits"] == ["zone.py"]


def test_files_that_need_each_other_are_named_together(project):
    project.start(SHOP | TAXED)
    project.edit("cart.py", "levy", "duty")
    project.write({"tax.py": "def duty():\n    return 1\n", "zone.py": "ID = 1\n"})
    items = project.check().finding("test-failing")["items"]
    assert [found["culprits"] for found in items] == [["cart.py", "tax.py"]] * 2
    assert "cannot be separated" in items[0]["note"]


def test_each_test_gets_its_own_culprit_after_a_build_in_a_subfolder(project):
    files = SHOP | {
        "baseline-gate.toml": f'{CONFIG}\n[checks.build]\nrun = "cp rate.txt out.py"\n',
        "rate.txt": "RATE = 2\n",
        "tests/test_rate.py": """
            import out
            import pytest


            class TestRate:
                @pytest.mark.parametrize("label", ["it's [$a b]"])
                def test_is_two(self, label):
                    assert out.RATE == 2
            """,
    }
    project.start({f"app/{name}": text for name, text in files.items()} | {".gitignore": "out/\nout.py\n"})
    project.edit("app/rate.txt", "2", "3")
    project.edit("app/cart.py", "sum(prices)", "sum(prices[1:])")
    items = project.check(cwd="app").finding("test-failing")["items"]
    assert [found["culprits"] for found in items] == [["app/cart.py"], ["app/rate.txt"]]


@pytest.mark.parametrize("cause", [{0}, {63}, {3, 40}, {1, 2, 60}])
def test_the_search_finds_the_smallest_set(cause):
    tried = set()
    found = smallest(tuple(range(64)), lambda subset: tried.add(subset) or cause <= set(subset))
    assert set(found) == cause
    assert len(cause) > 1 or len(tried) <= 12
