"""Names as other runners write them, against a real diff."""

import pytest

from baseline_gate.pairing.names import family
from tests.support.reports import COPIED_TESTS, junit


@pytest.mark.parametrize(
    ("name", "wanted"),
    [
        ("test_x[a b-[1]]", "test_x"),
        ("adds(int, int)[2]", "adds"),
        ("adds two numbers(int)[2]", "adds two numbers"),
        ("adds two numbers()", "adds two numbers"),
        ("Shop.Cart.Adds(a: 1)", "Shop.Cart.Adds"),
        ("TestAdd/with_zero", "TestAdd"),
        ('testAdd with data set "zero"', "testAdd"),
        ("parse() rejects tabs", "parse() rejects tabs"),
        ("renders the page (dark mode)", "renders the page (dark mode)"),
    ],
)
def test_family(name, wanted):
    assert family(name) == wanted


SOURCE = """
describe('cart', () => {
  it('adds an item', () => {
    expect(add([], 'fig')).toEqual(['fig'])
  })
  it.each([1, 2])('holds %i items', (n) => {
    expect(fill(n).length).toBe(n)
  })
})
"""
TITLES = ["cart adds an item", "cart holds 1 items", "cart holds 2 items"]


@pytest.mark.parametrize(
    ("edits", "rules"),
    [
        ({"cart": "shopping basket"}, {"test-renamed"}),
        ({"adds an item": "puts fruit in"}, {"test-renamed"}),
        ({"[1, 2]": "[1, 5]", "holds 2": "holds 5"}, set()),
        (
            {"adds an item": "has no tax", "add([], 'fig')).toEqual(['fig']": "tax()).toBe(0"},
            {"test-removed", "test-added"},
        ),
    ],
)
def test_titles_as_jest_junit_writes_them(project, edits, rules):
    def files(source, titles):
        return {"cart.test.js": source, "out/junit.in": junit(*(f"{title}::{title}" for title in titles))}

    project.start({"baseline-gate.toml": COPIED_TESTS.replace("junit.in", "out/junit.in"), **files(SOURCE, TITLES)})
    project.gate("snapshot")
    source, titles = SOURCE, TITLES
    for old, new in edits.items():
        source, titles = source.replace(old, new), [title.replace(old, new) for title in titles]
    project.write(files(source, titles))
    run = project.check()
    assert run.rules() == rules
    assert {item["path"] for found in run.report["findings"] for item in found["items"]} <= {"cart.test.js"}
