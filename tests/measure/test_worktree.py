"""The one way to prepare a worktree, with real git and real commands."""

from contextlib import nullcontext

import pytest

from baseline_gate.measure.commits import measure_commit
from baseline_gate.measure.worktree import Worktree, prepared_worktree
from baseline_gate.model.config import Config
from baseline_gate.model.errors import GateError
from baseline_gate.workspace.capture import capture
from baseline_gate.workspace.git import Repo
from baseline_gate.workspace.host import Host
from baseline_gate.workspace.mixed_commits import mixed_commit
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


def base_and_checkout(project, ignored, change="app.py"):
    project.start({".gitignore": "\n".join(name.partition("/")[0] for name in ignored) + "\nlinked\n", "app.py": "old"})
    base = captured(project)
    project.write(ignored | {change: "new"})
    return base, captured(project)


def test_a_test_fails_only_if_it_does_with_and_without_the_ignored_files(project):
    base, checkout = base_and_checkout(project, {".env": "key", "made.py": ""})
    tests = tap(settings="test -e .env", code="test -e made.py", harmed="test ! -e .env", old="false")
    result = measured(base, config(tests=tests), checkout)
    assert [result.cases.outcome(row).word for row in range(4)] == ["passed", "passed", "passed", "failed"]


@pytest.mark.parametrize(("change", "names"), [("app.py", ["own"]), ("README.md", ["own", "built"])])
def test_another_commits_build_is_not_run(project, change, names):
    base, checkout = base_and_checkout(project, {"dist/test": "echo 'ok - built'"}, change)
    run = "echo 'TAP version 13'; { echo 'ok - own'; sh dist/test; } | tee seen; echo 1..$(grep -c ok seen)"
    assert measured(base, config(tests={"run": run}), checkout).cases.names == names


def test_linked_files_are_copied_and_a_link_into_the_checkout_names_the_worktrees_own(project, tmp_path_factory):
    outside = tmp_path_factory.mktemp("outside")
    (outside / "env").write_text("key")
    (outside / "loop").symlink_to(outside)
    base, _ = base_and_checkout(project, {"linked/plain": ""})
    for name, target in {"env": outside / "env", "data": outside, "app": "../app.py", "gone": "nowhere"}.items():
        (project.root / "linked" / name).symlink_to(target)
    tests = tap(file="echo x >> linked/env", read="grep -q key linked/env", folder="test -e linked/data/env")
    with prepared_worktree(base, config(), checkout=captured(project), label="") as workspace:
        assert (workspace.repo.root / "linked/app").read_text() == "old"
    assert measured(base, config(tests=tests), captured(project)).cases.passed == 3
    assert (outside / "env").read_text() == "key"


def test_what_this_run_wrote_in_the_checkout_stays_there(project):
    base, checkout = base_and_checkout(project, {"state/old": ""})
    project.write({"state/new": ""})
    with prepared_worktree(base, config(), checkout=checkout, label="") as workspace:
        assert [path.name for path in (workspace.repo.root / "state").iterdir()] == ["old"]


def test_a_generated_file_brings_its_own_diagnostics_and_none_that_it_causes(project):
    base, checkout = base_and_checkout(project, {"made.py": ""})
    run = "test ! -e made.py || { echo 'made.py:1: error: own'; echo 'app.py:1: error: caused'; false; }"
    options = {"checkout": checkout, "label": "", "run_probes": None, "analysed": ["made.py"]}
    result = measure_commit(base, config(lint={"run": run}), ["lint"], **options)["lint"]
    assert [found.message for found in result.diagnostics] == ["own"]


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
