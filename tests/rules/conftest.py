import pytest

from tests.support.scenario import Commit, facts_of


@pytest.fixture
def review():
    """Applies one rule to a change of files. Gives its items and what it could not verify."""

    def run(rule, files, change, policy=None, folder=""):
        base = Commit(files, policy=policy)
        found = list(rule.find(facts_of(base, base.changed(change), folder=folder)))
        unverified = [each for each in found if isinstance(each, str)]
        return [item for each in found if not isinstance(each, str) for item in each.items], "\n".join(unverified)

    return run
