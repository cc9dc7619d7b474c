import pytest

from baseline_gate.model.config import Config, Policy
from baseline_gate.model.snapshot import Baseline
from baseline_gate.rules.facts import Facts
from baseline_gate.workspace.git import Repo
from baseline_gate.workspace.host import Host
from baseline_gate.workspace.trees import GitTree, diff_between
from tests.support.project import environment


@pytest.fixture
def review(project):
    """Runs one rule over two real commits, without measuring them. Gives its items and what it could not verify."""

    def run(rule, base, change, policy=None, folder=""):
        commits = project.commit(base), project.commit(change)
        repo = Repo.open(project.root, Host(environment(), log=None))
        diff = diff_between(*(GitTree(repo, commit) for commit in commits))
        facts = Facts(
            pairs=(),
            baseline=Baseline(commits[0]),
            policy=Policy.model_validate(policy or {}),
            head_config=Config(),
            diff=diff,
            tree=diff.new,
            folder=folder,
        )
        conclusions = list(rule.find(facts))
        gaps = [each for each in conclusions if isinstance(each, str)]
        return [item for each in conclusions if not isinstance(each, str) for item in each.items], "\n".join(gaps)

    return run
