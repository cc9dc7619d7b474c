"""Names that leave a package's public surface."""

import pytest

from baseline_gate.rules.exports import export_removed

TOTAL, TAX = "def total():\n    return 1\n", "def tax():\n    return 2\n"
CART = "class Cart:\n    def add(self): ...\n\n    def clear(self): ...\n"
INIT = "shop/__init__.py"
PYTHON = {
    INIT: 'from shop.cart import Cart, tax, total\n\n__all__ = [\n    "Cart",\n    "tax",\n    "total",\n]\n',
    "shop/cart.py": f"{TOTAL}{TAX}{CART}def helper(): ...\n",
    "shop/keys.py": "LIMIT = 1\nlogger = 2\ndef key(): ...\ndef _private(): ...\n",
    "scripts/release.py": "def main(): ...\n",
}
NODE = {
    "package.json": '{"name": "shop", "exports": {".": {"import": "./dist/index.mjs"}}}',
    "src/index.ts": 'export * from "./cart";\nexport { key as makeKey } from "./keys";\n',
    "src/cart.ts": "export function total() {}\nexport const RATE = 2;\n",
    "src/keys.ts": "export function key() {}\nexport function helper() {}\n",
}
GO = {
    "cart.go": "package shop\n\nfunc Total() {}\n\nfunc (c cart) Add() {}\n",
    "internal/keys/keys.go": "package keys\n\nfunc Key() {}\n",
}
JVM = {
    "src/Cart.java": "package shop;\npublic class Cart {\n  public void add() {}\n  void helper() {}\n"
    "  @Override public int hashCode() { return 1; }\n}\n",
    "src/Tax.kt": "package shop\nfun tax() = 1\ninternal fun rate() = 2\n",
}
RUST = {
    "src/lib.rs": "mod cart;\npub mod keys;\npub use crate::cart::{total, Cart};\n",
    "src/cart.rs": "pub fn total() {}\npub fn helper() {}\npub struct Cart;\n"
    "impl Cart {\n    pub fn add(&self) {}\n}\n",
    "src/keys.rs": "pub fn key() {}\n",
}
FILES = PYTHON | NODE | GO | JVM | RUST


def edited(path, old, new=""):
    assert old in FILES[path]
    return {path: FILES[path].replace(old, new)}


@pytest.mark.parametrize(
    ("change", "names"),
    [
        (edited(INIT, '    "tax",\n'), ["tax"]),
        ({INIT: 'from shop.cart import Cart, total\n\n__all__ = ["Cart", "total"]\n'}, ["tax"]),
        (edited("shop/cart.py", "    def clear(self): ...\n"), ["Cart.clear"]),
        (edited("shop/keys.py", "def key", "def make_key"), ["key"]),
        ({"shop/keys.py": None}, ["LIMIT", "key"]),
        (edited("src/index.ts", 'export * from "./cart";\n'), ["RATE", "total"]),
        (edited("src/cart.ts", "export const", "const"), ["RATE"]),
        (edited("src/keys.ts", "export function key() {}\n"), ["makeKey"]),
        (edited("cart.go", "Total", "total"), ["Total"]),
        (edited("src/Cart.java", "public void add", "void add"), ["Cart.add"]),
        (edited("src/Tax.kt", "fun tax", "internal fun tax"), ["tax"]),
        (edited("src/lib.rs", "total, "), ["total"]),
        (edited("src/lib.rs", "pub mod keys", "mod keys"), ["keys"]),
        (edited("src/cart.rs", "pub fn add", "pub(crate) fn add"), ["Cart.add"]),
        (edited("src/keys.rs", "pub fn key() {}\n", "\n"), ["key"]),
    ],
)
def test_a_public_name_that_goes_is_listed_once(review, change, names):
    items, gaps = review(export_removed, FILES, change)
    assert ([item.name for item in items], gaps) == (names, "")


@pytest.mark.parametrize(
    "change",
    [
        edited("shop/cart.py", "def helper(): ...\n"),
        edited("shop/keys.py", "logger = 2\ndef key(): ...\ndef _private(): ...\n", "def key(salt): ...\n"),
        {"scripts/release.py": None},
        edited("shop/keys.py", "def key(): ...", 'def __getattr__(name):\n    return {"key": _private}[name]'),
        edited("shop/cart.py", TAX)
        | edited(INIT, "Cart, tax, total", "Cart, total\nfrom ._tax import tax")
        | {"shop/_tax.py": TAX},
        edited("shop/keys.py", "def key(): ...\n") | {"shop/hashing.py": "def key(): ...\n"},
        edited("shop/keys.py", "def key(): ...\n", "from hashlib import key\n"),
        edited(
            "shop/cart.py", CART, "class Base:\n    def clear(self): ...\nclass Cart(Base):\n    def add(self): ...\n"
        ),
        edited("src/keys.ts", "export function helper() {}\n"),
        edited("src/index.ts", "export *", "export { total, RATE }"),
        edited("src/cart.ts", "export const RATE = 2;", 'export * from "./tax";')
        | {"src/tax.ts": "export const RATE = 2;"},
        {"cart.go": "package shop\n", "total.go": "package shop\n\n// Total adds.\nfunc Total() {}\n"},
        {"internal/keys/keys.go": None},
        {"src/Cart.java": "package shop;\npublic class Cart {\n  public void add() {}\n}\n"},
        edited("src/Tax.kt", "internal fun rate() = 2\n"),
        edited("src/cart.rs", "pub fn helper() {}\n"),
        edited("src/lib.rs", "{total, Cart}", "*"),
    ],
)
def test_a_moved_or_internal_name_is_nothing(review, change):
    assert review(export_removed, FILES, change) == ([], "")
