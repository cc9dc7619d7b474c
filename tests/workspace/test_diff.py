"""The diff between two commits, from real git."""

import pytest

from baseline_gate.render.progress import Progress
from baseline_gate.workspace.git import Repo
from baseline_gate.workspace.host import Host
from baseline_gate.workspace.trees import GitTree, diff_between
from tests.support.project import environment

BODY = "".join(f"line {number}\n" for number in range(20))


@pytest.mark.parametrize("attribute", ["-diff", "binary"])
def test_attributes_hide_no_line(project, attribute):
    old = project.commit({"a[1].py": "one\n", "old.py": BODY, "gone.py": "bye\n", "logo.png": b"\0one\n"})
    change = {"a[1].py": "one\ntwo\n", "old.py": None, "new.py": BODY + "more\n", "gone.py": None}
    new = project.commit(change | {"logo.png": b"\0two\n", ".gitattributes": f"* {attribute}\n"})
    repo = Repo.open(project.root, Host(environment(), Progress()))
    diff = diff_between(GitTree(repo, old), GitTree(repo, new))
    assert {each.name: [(hunk.removed, hunk.added) for hunk in each.hunks] for each in diff.changes} == {
        ".gitattributes": [([], [f"* {attribute}"])],
        "a[1].py": [([], ["two"])],
        "gone.py": [(["bye"], [])],
        "logo.png": [],
        "new.py": [([], ["more"])],
    }
