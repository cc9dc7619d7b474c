"""The one way to prepare a worktree, with real git and real commands."""

from contextlib import nullcontext

import pytest

from baseline_gate.measure.worktree import Worktree, measure_commit, prepared_worktree
from baseline_gate.model.config import Config
from baseline_gate.model.errors import GateError
from baseline_gate.workspace.git import Repo
from baseline_gate.workspace.host import Host
from baseline_gate.workspace.mixed_commits import mixed_commit
from baseline_gate.workspace.trees import capture
from tests.support.project import environment


class Log(list):
    def say(self, text):
        self.append(text)

    def running(self, label):
        return nullcontext()

    def output(self, text):
        pass


def captured(project):
    return capture(Repo.open(project.root, Host(environment(), Log())), untracked=True).tree


def config(setup=None, **checks):
    return Config.model_validate({"setup": setup, "checks": checks})


def tap(**conditions):
    """A check with one test for each shell condition."""
    tests = [f"{condition} && echo 'ok - {name}' || echo 'not ok - {name}'" for name, condition in conditions.items()]
    return {"run": "; ".join(["echo 'TAP version 13'", f"echo 1..{len(tests)}", *tests])}


def measured(tree, settings, checkout):
    return measure_commit(tree, settings, ["tests"], checkout=checkout, label="old ", run_probes=None)["tests"]


def test_an_old_commit_is_measured_while_the_checkout_is_elsewhere(project):
    project.start({"version": "one"})
    old = captured(project)
    project.write({"version": "two", "new.txt": ""})
    checkout = captured(project)
    result = measured(old, config(tests=tap(own="grep -q one version", apart="test ! -e new.txt")), checkout)
    assert (result.status, result.cases.passed) == ("pass", 2)
    assert checkout.repo.host.log[-1].startswith("old tests: pass")
    assert len(old.repo.git("worktree", "list").splitlines()) == 1


@pytest.mark.parametrize(("other", "failed"), [("true", 0), ("test ! -e .env", 1)], ids=["helps", "harms"])
def test_ignored_files_reach_the_build_and_count_only_where_they_help(project, other, failed):
    project.start({".gitignore": ".env\n", ".env": "key"})
    tree = captured(project)
    settings = config(build={"run": "cp .env built || true"}, tests=tap(needs="test -e built", other=other))
    result = measured(tree, settings, tree)
    assert result.cases.failed == failed
    assert result.cases.outcome(1).name == "PASSED"


def test_only_installed_packages_survive_a_switch_and_only_while_the_manifests_stay(project):
    project.start({"package.json": "{}", "a.js": "1"})
    first = captured(project)
    project.write({"a.js": "2", "package.json": "{ }"})
    last = captured(project)
    settings = config("mkdir -p node_modules; cat a.js | tee -a node_modules/log >> log")
    seen = []
    with Worktree(last, settings, "") as worktree:
        for tree in (first, mixed_commit(first, last, ["a.js"]), last):
            root = worktree.prepare(tree, settings).workspace.repo.root
            seen.append([(root / name).read_text() for name in ("node_modules/log", "log")])
    assert seen == [["1", "1"], ["12", "2"], ["2", "2"]]


@pytest.mark.parametrize(("restore", "installed"), [(True, "new"), (False, "old")])
def test_setup_runs_in_the_checkout_only_to_restore_it(project, tmp_path, restore, installed):
    project.start({"requirements.txt": "old"})
    old = captured(project)
    project.write({"requirements.txt": "new"})
    settings = config(f"cp requirements.txt {tmp_path}/installed")
    with Worktree(captured(project), settings, "", restore=restore) as worktree:
        worktree.prepare(old, settings)
    assert (tmp_path / "installed").read_text() == installed


def test_a_build_with_paths_runs_only_when_it_is_asked_for(project):
    project.start({"a": ""})
    tree = captured(project)
    settings = config(build={"run": "true"}, docs={"run": "true", "paths": "docs/**"})
    with Worktree(tree, settings, "") as worktree:
        assert list(worktree.prepare(tree, settings).results) == ["build"]
        assert list(worktree.prepare(tree, settings, ["docs"]).results) == ["build", "docs"]


def test_a_failed_build_is_an_error_with_its_output(project):
    project.start({"a": ""})
    tree = captured(project)
    settings = config(build={"run": "echo no compiler; false"})
    with (
        pytest.raises(GateError, match="`build` failed: no compiler"),
        prepared_worktree(tree, settings, checkout=tree, label=""),
    ):
        pass
