import pytest

from tests.support.results import collected, ran
from tests.support.scenario import Commit, judged

OLD = "assert total([1, 2]) == 3\n    assert total([]) == 0"


def edited(body, extra=""):
    def source(body):
        return (
            "import pytest\nfrom cart import total\n\n"
            f"@pytest.mark.parametrize('n', [1, 2])\ndef test_total(n):\n    {body}\n\n"
            "def test_other():\n    assert total([4]) == 4\n"
        )

    base = Commit({"cart.py": "total = sum\n", "test_cart.py": source(OLD)}, tests=collected())
    return judged(base, base.changed({"test_cart.py": source(body) + extra}))


@pytest.mark.parametrize("body", ["pass", "total([1, 2])", "assert True", "# assert total([]) == 0\n    total([])"])
def test_an_emptied_test_warns_once(body):
    run = edited(body)
    assert (run.result, run.rules("warning")) == ("warn", {"test-weakened"})
    [item] = run.finding("test-weakened")["items"]
    assert (item["path"], item["line"], item["detail"]) == ("test_cart.py", 5, OLD.replace("    ", ""))


@pytest.mark.parametrize(
    ("body", "extra"),
    [
        ("assert (total([1, 2]), total([])) == (3, 0)", ""),
        ("same([1, 2], 3)\n    same([], 0)", "\ndef same(prices, due):\n    assert total(prices) == due\n"),
        ("total([n])", f"\ndef test_sums():\n    {OLD}\n"),
    ],
    ids=["joined", "in a helper", "in another test"],
)
def test_assertions_that_moved_are_not_lost(body, extra):
    assert edited(body, extra).result == "pass"


@pytest.mark.parametrize(
    ("path", "suite", "source", "assertion"),
    [
        (
            "cart.test.js",
            "cart.test.js",
            "test('TestSum', () => {\n  const n = sum();\n  %s\n});\n",
            "expect(n).toBe(3);",
        ),
        (
            "cart_test.go",
            "shop",
            "func TestSum(t *testing.T) {\n\tn := sum()\n\t%s\n}\n",
            'if n != 3 { t.Fatal("no") }',
        ),
        (
            "CartTest.java",
            "CartTest",
            "class CartTest {\n  void TestSum() {\n    %s\n  }\n}\n",
            "assertEquals(3, sum());",
        ),
    ],
)
def test_in_other_languages(path, suite, source, assertion):
    base = Commit({path: source % assertion}, tests=ran(f"{suite}::TestSum"))
    run = judged(base, base.changed({path: source % f"// {assertion}"}))
    assert [item["detail"] for item in run.finding("test-weakened")["items"]] == [assertion]
