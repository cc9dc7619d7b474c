"""The base's tests follow the code's renames before they run on the new code."""

import pytest

from baseline_gate.investigate.renames import Renames
from tests.support.trees import MemoryTree, diff_of


@pytest.mark.parametrize(
    ("path", "code", "line", "followed"),
    [
        ("sum.js", "const sum = 1\n", "import { sum } from './sum.js'", "import { plus } from './sum.js'"),
        ("sum.py", "def sum(): ...\n", "from shop.sum import sum", "from shop.sum import plus"),
    ],
)
def test_a_function_is_renamed_and_its_file_keeps_the_old_name(path, code, line, followed):
    diff = diff_of(MemoryTree({path: code}), MemoryTree({path: code.replace("sum", "plus")}))
    assert Renames(diff, diff.changes).followed(line) == followed
