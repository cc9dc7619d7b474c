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
