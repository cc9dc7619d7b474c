import pytest

from baseline_gate.rules.dependents import contract_touched


def test_a_contract_is_quoted_where_it_names_the_symbol(review):
    code = "def total(a): pass\ndef kept(): pass\nclass Cart:\n  def add(self, a): pass\n"
    document = "# Cart\n`total` is in cents.\nWe add a subtotal.\n`Cart.add` is idempotent.\n`kept` stays.\n"
    base = {"shop/cart.py": code, "misc/cart.py": code, "ARCH.md": document}
    change = {path: code.replace("a)", "b)") for path in ("shop/cart.py", "misc/cart.py")}
    items, gaps = review(contract_touched, base, change, {"contracts": {"shop/**": "ARCH.md", "web/**": "GONE.md"}})
    assert [(item.name, item.line, item.detail) for item in items] == [
        ("total", 2, "`total` is in cents."),
        ("Cart.add", 4, "`Cart.add` is idempotent."),
    ]
    assert "`GONE.md` is missing" in gaps


@pytest.mark.parametrize(
    ("path", "code", "name"),
    [
        (
            "a.py",
            'class Cart:\n    def total(self):\n        """Adds."""\n        return f(1)  # Adds.\n',
            "Cart.total",
        ),
        ("a.ts", "export function total() {\n  return f(1); // Adds.\n}\n", "total"),
        ("a.go", "package a\n\nfunc Total() int {\n\treturn f(1) // Adds.\n}\n", "Total"),
        ("Cart.java", "class Cart {\n  int total() {\n    return f(1); // Adds.\n  }\n}\n", "Cart.total"),
        ("a.rs", "pub fn total() -> u8 {\n    f(1) // Adds.\n}\n", "total"),
    ],
)
def test_a_contract_is_quoted_for_a_new_body_but_not_for_its_prose_or_layout(review, path, code, name):
    base, policy = {path: code, "ARCH.md": f"`{name}` never rounds.\n"}, {"contracts": {"*": "ARCH.md"}}
    items, _ = review(contract_touched, base, {path: code.replace("f(1)", "round(f(1))")}, policy)
    assert [item.name for item in items] == [name]
    tidied = code.replace("Adds", "Sums").replace("f(1)", "f( 1 )")
    assert review(contract_touched, base, {path: tidied}, policy) == ([], "")
