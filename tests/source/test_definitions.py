import pytest

from baseline_gate.source.definitions import declared_names, defined_names, definition, lines_defining_tests


@pytest.mark.parametrize(
    ("path", "line", "names"),
    [
        ("a.py", "async def total(lines):", ["total"]),
        ("a.py", "rate = 2", []),
        ("a.ts", "export const total = (lines) => 0;", ["total"]),
        ("a.ts", "  async add(item) {", ["add"]),
        ("a.js", "  if (ready) {", []),
        ("a.go", "func (c *Cart) Add(item Item) {", ["Add"]),
        ("A.java", "  public static int total(List<Line> lines) {", ["total"]),
        ("A.kt", "data class Cart(val lines: Int)", ["Cart"]),
        ("a.lua", "local function total(lines)", ["total"]),
    ],
)
def test_what_a_line_defines(path, line, names):
    assert defined_names(path, line) == names


def test_declared_names_include_what_a_caller_can_spell():
    lines = [
        "RATE = 2",
        "class Cart:",
        "    size: int",
        "    def add(self, item, *, times=1):",
        "        self.last = f(x)",
    ]
    assert declared_names("a.py", lines) == {"RATE", "Cart", "size", "add", "self", "item", "times", "last"}


def test_lines_that_may_define_a_test():
    lines = ["const cart = require('cart');", "describe('cart', () => {", "  it('adds', () => {", "    submit();"]
    assert [number for number, _ in lines_defining_tests("a.test.js", lines)] == [2, 3]


def test_a_definition_runs_from_its_decorators_to_the_end_of_its_body():
    lines = ["x = 1", "@mark(", "    1,", ")", "def f(", "    a,", "):", "", "    return a", "def g(): pass"]
    assert definition(lines, 4) == ["@mark(", "    1,", ")", "def f(", "    a,", "):", "    return a"]
