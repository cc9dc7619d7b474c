"""One small project on a simulated machine, with everything that can go wrong around a change."""

import re
import shlex
from dataclasses import dataclass, replace
from itertools import count

from baseline_gate.model.cases import Cases, Outcome
from baseline_gate.model.config import Config
from baseline_gate.model.errors import GateError
from baseline_gate.model.snapshot import CheckResult
from tests.support.machine import Machine, Tree
from tests.support.results import exited, linted, ran

TESTS = ("adds", "old", "net", "optional", "service", "rounds")
FILES = {
    "README.md": "Shop\n",
    "app.py": "def add(a, b):\n    return a + b\n",
    "caller.py": "import app\n",
    "net.py": "x = 1\n" * 10,
    "lib.py": "x = 1\n" * 90,
    "tests/test_app.py": "".join(f"def test_{name}():\n    assert check_{name}()\n\n\n" for name in TESTS),
}
BASE = Tree(FILES)
README = {"README.md": "The shop\n"}


def marked(word):
    """An edit of the code, whose effect the machine reads from `word`."""
    return {"app.py": f"{FILES['app.py']}{word} = True\n"}


def without(test):
    definition = f"def test_{test}():\n    assert check_{test}()\n\n\n"
    return {"tests/test_app.py": FILES["tests/test_app.py"].replace(definition, "")}


def changed(files):
    return Tree(FILES | files)


@dataclass(frozen=True)
class Day:
    stored: bool = True
    drift: tuple[str, ...] = ()  # since the baseline was stored: "rule", "absence", "outage", "coverage" or "build"
    flake: int | None = None  # which run of `test_net` fails, counted from the first measurement
    old_failure: str | None = None  # "steady", or "varying" where its message holds a new number each time
    missing_report: bool = False  # the base's first run writes no coverage
    broken_base: str | None = None  # "checkout", "setup", "setup once", or "code" where every change mends its build
    rerun: bool = True
    quick: bool = False


class Shop(Machine):
    def __init__(self, monkeypatch, day, **policy):
        tests = {"run": "test", "rerun": "test {tests}" if day.rerun else None}
        checks = {"build": {"run": "build"}, "tests": tests, "types": {"run": "types"}}
        super().__init__(monkeypatch, Config.model_validate({"checks": checks, "policy": policy}))
        self._numbers, self._net_runs, self._unsteady_runs, self._setups, self._base_runs = (count() for _ in range(5))
        self.day = replace(day, drift=(), broken_base=None)
        if day.stored:
            self.judge(BASE, changed({"README.md": "Yesterday\n"}))
        self.day = day

    def check(self, files, **options):
        mend = {"build.sh": "mended\n"} if self.day.broken_base == "code" else {}
        return self.judge(BASE, changed(files | mend), quick=self.day.quick, **options)

    def prepare(self, tree):
        how = self.day.broken_base
        if how == "checkout":
            raise GateError("git worktree failed: No space left on device")
        if how == "setup" or (how == "setup once" and next(self._setups) == 0):
            return CheckResult("setup", "build", "fail", "install", 1, output="the mirror said no")
        return None

    def run(self, tree, name, command):
        code, drift = tree.text("app.py"), self.day.drift
        if name == "build":
            cause = "syntax error" if "UNBUILDABLE" in code else "libssl is gone" if "build" in drift else ""
            if self.day.broken_base == "code" and "build.sh" not in tree.paths:
                cause = cause or "build.sh is missing"
            return replace(exited(int(bool(cause))), output=cause)
        if name == "types":
            new_rule = ["lib.py:1 error R2 a new rule"] * ("rule" in drift)
            return linted(*new_rule, *["caller.py:1 error R1 bad call"] * ("MISTYPED" in code), kind="types")
        return self._test(tree, shlex.split(command)[1:])

    def _test(self, tree, selection):
        cases, code = Cases(), tree.text("app.py")
        for name in re.findall(r"def test_(\w+)", tree.text("tests/test_app.py")):
            is_absent = name == "optional" and "absence" in self.day.drift
            if not is_absent and (not selection or f"tests.test_app::test_{name}" in selection):
                why = self._failure(name, code)
                cases.add("tests.test_app", f"test_{name}", Outcome.FAILED if why else Outcome.PASSED, why or "")
        failed = {cases.names[row] for row in cases.rows(Outcome.FAILED)}
        missed = 10 * ("coverage" in self.day.drift) + 5 * ("test_service" in failed) + 40 * ("UNREACHED" in code)
        missed += 6 * ("UNTRODDEN" in code)  # fewer lines than a flake of `test_net` leaves out
        lines = {"net.py": ("-" if "test_net" in failed else "+") * 10, "lib.py": ("-" * missed).ljust(90, "+")}
        status = {"status": "fail" if failed else "pass", "exit_code": int(bool(failed))}
        result = replace(ran(coverage=lines), cases=cases, **status)
        if tree is BASE and self.day.missing_report and next(self._base_runs) == 0:
            return replace(result, status="error", problem="no coverage report", coverage=None)
        return result

    def _failure(self, name, code):
        if f"BREAKS_{name}" in code:
            return "assert 3 == 4"
        if name == "adds" and "UNSTEADY" in code and next(self._unsteady_runs) % 3 < 2:
            return "assert -1 == 4"
        if name == "net" and next(self._net_runs) == self.day.flake:
            return "timeout"
        if name == "service" and "outage" in self.day.drift:
            return "connection refused"
        if name == "old" and self.day.old_failure:
            return f"job {next(self._numbers) if self.day.old_failure == 'varying' else 7} was lost"
        return None
