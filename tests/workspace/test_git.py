"""What the repository says of its branches, from real git."""

from baseline_gate.render.progress import Progress
from baseline_gate.workspace.git import Repo
from baseline_gate.workspace.host import Host
from tests.support.project import environment


def test_a_tag_with_the_branchs_name_does_not_hide_the_branch(project):
    project.commit({"a.txt": "one\n"})
    repo = Repo.open(project.root, Host(environment(), Progress()))
    repo.git("branch", "--move", "main")
    repo.git("update-ref", "refs/remotes/origin/main", "HEAD")
    repo.git("tag", "main")
    assert repo.current_branch() == "main"
    assert repo.default_branches() == ["refs/remotes/origin/main"]


def test_a_detached_head_is_on_no_branch(project):
    project.commit({"a.txt": "one\n"})
    repo = Repo.open(project.root, Host(environment(), Progress()))
    repo.git("checkout", "--detach")
    assert repo.current_branch() is None
