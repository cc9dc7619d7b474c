"""Which tests run which lines, as the real runners tell it."""

import pytest

from baseline_gate.measure.tracing import tracing
from baseline_gate.model.coverage import bitmap
from baseline_gate.render.progress import Progress
from baseline_gate.stacks.recognition import RUNNERS
from baseline_gate.workspace.git import Repo
from baseline_gate.workspace.host import Host
from baseline_gate.workspace.trees import GitTree
from baseline_gate.workspace.worktree import in_place
from tests.support.project import environment

CART = """
    def sign(number):
        if number < 0:
            return -1
        return 1


    def load():
        return {}
    """
NEGATIVE, POSITIVE, LOAD = bitmap([3]), bitmap([4]), bitmap([8])
PYTEST = """
    import subprocess
    import sys

    import pytest

    from cart import load, sign


    @pytest.fixture(scope="module")
    def stock():
        return load()


    @pytest.mark.parametrize("text", ["a::b c"])
    def test_negative(text, stock):
        sign(-1)


    def test_child():
        subprocess.run([sys.executable, "-c", "import cart; cart.sign(1)"], check=True)


    def test_debugger():
        sys.settrace(None)


    def test_positive():
        sign(1)
    """
UNITTEST = """
    import unittest

    from cart import load, sign


    class Sign(unittest.TestCase):
        @classmethod
        def setUpClass(cls):
            load()

        def test_negative(self):
            sign(-1)

        def test_positive(self):
            sign(1)
    """


def traced(project, name, tests, lines):
    commit = project.commit({"cart.py": CART, "test_cart.py": tests})
    repo = Repo(project.root, project.root, Host(environment(), Progress()))
    runner = next(runner for runner in RUNNERS if runner.name == name)
    with in_place(repo, GitTree(repo, commit)) as workspace, tracing(workspace, runner, {"cart.py": lines}) as trace:
        with trace.workspace.shell.run(f"python -m {name} -q", 60) as finished:
            assert finished.exit_code == 0, finished.tail()
        return trace.read()


def test_pytest(project):
    reach = traced(project, "pytest", PYTEST, [3, 4])
    unwatched = "test_cart::test_debugger"
    assert reach.tests_at("cart.py", NEGATIVE) == {"test_cart::test_negative[a::b c]", unwatched}
    assert reach.tests_at("cart.py", POSITIVE) == {"test_cart::test_child", "test_cart::test_positive", unwatched}
    assert reach.tests_at("cart.py", LOAD) is None


@pytest.mark.parametrize(("exact", "names"), [([3], ["negative"]), ([], ["negative", "positive"])])
def test_unittest_by_line_and_by_function(project, exact, names):
    reach = traced(project, "unittest", UNITTEST, exact)
    assert reach.tests_at("cart.py", NEGATIVE) == {f"test_cart.Sign::test_{name}" for name in names}
    assert reach.tests_at("cart.py", LOAD) is None
