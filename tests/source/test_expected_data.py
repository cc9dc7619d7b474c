import pytest

from baseline_gate.source import expected_data
from tests.support.trees import MemoryTree


@pytest.mark.parametrize(
    ("path", "test", "code", "is_input"),
    [
        ("data/sums.json", 'open("data/sums.json")', 'open("data/rates.json")', True),
        ("data/rates.json", 'open("data/sums.json")', 'open("data/rates.json")', False),
        ("data/sums.json", 'open("data/sums.json")', 'open("sums.json")', False),
        ("golden/a.out", 'ROOT / "golden" / name', "", True),
        ("data/sums.json", "sums = []", "", False),
        ("README.md", 'open("README.md")', "", False),
        ("fixtures/carts.py", "from fixtures.carts import FULL", "", True),
        ("fixtures/carts.py", "from fixtures.carts import FULL", "import fixtures", False),
        ("shop/tax.py", "from shop.tax import RATE", "", False),
    ],
)
def test_a_file_is_the_tests_own_if_only_they_name_it(path, test, code, is_input):
    tree = MemoryTree({path: "", "tests/test_cart.py": test, "shop/cart.py": code})
    assert (path in expected_data.TestInputs(tree)) == is_input


def test_tests_inside_a_source_file_can_own_data():
    source = 'fn total() {}\n\n#[cfg(test)]\nmod tests {\n    const SUMS: &str = include_str!("../sums.txt");\n}\n'
    assert "sums.txt" in expected_data.TestInputs(MemoryTree({"src/lib.rs": source}))
