import pytest

from tests.loopback import Runner
from tests.support import warm


@pytest.fixture
def runner(hub, tmp_path):
    return Runner(hub, tmp_path / "runner", warm.shared())
