"""Go's import paths, and Rust's modules and doctests, lead to the right source."""

import pytest

from baseline_gate.model.cases import Cases, Outcome
from baseline_gate.pairing.locate import Locator
from baseline_gate.pairing.paths import Resolver
from tests.support.results import ran
from tests.support.scenario import Commit, judged
from tests.support.trees import MemoryTree

GO_TEST = "package a\n\nfunc TestA(t *testing.T) {}\n"
MODULES = {"go.mod": "module x.invalid/m\n", "arc/go.mod": "module x.invalid/m/arc/v2\n", "a.go": "", "arc/a.go": ""}
UNIT = "#[test]\nfn adds() {}\n"
CART = """\
//! ```
//! use shop::cart;
//! ```
impl<T> Cart<T> {
    /// ```text
    /// 4 + 6
    /// ```
    ///
    /// ```
    /// assert_eq!(Cart::of(&[4, 6]).total(), 10);
    /// ```
    #[inline]
    pub const fn total(&self) -> u32 {}
}

/// ```no_run
/// assert_eq!(shop::total("receipt"), 7);
/// ```
pub fn total() {}
"""
DOCTESTS = ["cart (doctest 1)", "cart::Cart<T>::total (doctest 1)", "cart::total (doctest 1)"]


def located(files, suite, name):
    cases = Cases()
    cases.add(suite, name, Outcome.PASSED)
    return Locator(MemoryTree(files)).locate(cases, 0)


def doctests(names):
    result = ran()
    for name in names:
        result.cases.add("src/cart.rs", name, Outcome.PASSED)
    return result


@pytest.mark.parametrize(("package", "folder"), [("x.invalid/m", ""), ("x.invalid/m/arc/v2", "arc/")])
def test_a_module_need_not_be_named_for_its_folder(package, folder):
    tree = MemoryTree(MODULES)
    assert Resolver(tree.paths, lines=tree.lines).entering("arc").resolve(f"{package}/a.go") == f"{folder}a.go"
    files = MODULES | {"a_test.go": GO_TEST, "arc/a_test.go": GO_TEST}
    assert located(files, package, "TestA") == (f"{folder}a_test.go", 3)


@pytest.mark.parametrize(
    ("suite", "name", "path"),
    [
        ("shop::tests", "adds", "src/lib.rs"),
        ("shop::cart::tests", "adds", "src/cart/mod.rs"),
        ("shop::cart::tax", "adds", "src/cart/tax.rs"),
        ("shop", "cart::tax::adds", "src/cart/tax.rs"),
        ("pay", "adds", "tests/pay.rs"),
    ],
)
def test_a_rust_test_is_found_by_its_modules(suite, name, path):
    files = dict.fromkeys(["src/lib.rs", "src/cart/mod.rs", "src/cart/tax.rs", "tests/pay.rs"], UNIT)
    assert located(files | {"tests/shop.rs": "#[test]\nfn other() {}\n"}, suite, name) == (path, 2)


def test_a_doctest_is_found_at_its_fence():
    assert [located({"src/cart.rs": CART}, "src/cart.rs", name).line for name in DOCTESTS] == [1, 9, 16]


def test_a_doctest_follows_its_renamed_item():
    base = Commit({"src/cart.rs": CART}, tests=doctests(DOCTESTS))
    renamed = doctests(name.replace("total", "sum") for name in DOCTESTS)
    assert judged(base, base.changed({"src/cart.rs": CART.replace("total", "sum")}, tests=renamed)).result == "pass"


def test_a_doctest_that_becomes_text_is_removed():
    base = Commit({"src/cart.rs": CART}, tests=doctests(DOCTESTS))
    head = base.changed({"src/cart.rs": CART.replace("no_run", "text")}, tests=doctests(DOCTESTS[:2]))
    assert judged(base, head).names("test-removed") == [f"src/cart.rs::{DOCTESTS[2]}"]
