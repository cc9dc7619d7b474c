import os

import pytest

from tests.stacks.outcomes import assert_held, assert_passed, places, rerun_tests, untracked
from tests.support.tools import TOOLS, need

FILES = {
    ".gitignore": "target/\n",
    "Cargo.toml": '[package]\nname = "shop"\nversion = "0.1.0"\nedition = "2021"\n',
    "src/lib.rs": "pub mod cart;\n",
    "src/cart.rs": """
        pub fn total(prices: &[i32]) -> i32 {
            return prices.iter().sum();
        }

        #[test]
        fn adds_two_prices() {
            assert_eq!(total(&[4, 6]), 10);
        }
        """,
}


@pytest.fixture
def shop(project):
    need("cargo", "cargo-clippy")
    project.start(FILES)
    return project


def test_a_regression_is_caught(shop):
    shop.edit(
        "src/cart.rs", "    return prices.iter().sum();", "    let unused = 1;\n    return prices.iter().product();"
    )
    run = shop.check(CARGO_NET_OFFLINE="true")
    assert_held(run, "test-failing")
    assert places(run, "test-failing") == [("src/cart.rs", 7)]
    assert places(run, "warning-introduced") == [("src/cart.rs", 2)]
    assert untracked(shop) == []


def test_a_refactor_passes(shop):
    shop.git("mv", "src/cart.rs", "src/basket.rs")
    shop.edit("src/basket.rs", "pub fn", "/// In cents.\npub fn")
    shop.edit("src/basket.rs", "adds_two_prices", "adds_two_items")
    shop.commit({"src/lib.rs": "pub mod basket;\n"})
    run = shop.check(CARGO_NET_OFFLINE="true")
    assert_passed(run)
    assert run.report["current"]["lint_warnings"] == 1
    assert run.names("test-renamed") == ["shop::basket::adds_two_items"]


def test_rerun_selects_tests_and_an_items_doctests(shop):
    examples = (
        "/// ```\n/// ```\n///\n/// ```\n/// panic!();\n/// ```\npub fn pay() {}\n/// ```\n/// ```\npub fn tip() {}\n"
    )
    shop.commit({"src/lib.rs": f"pub mod cart;\n{examples}"})
    unit, second = ("shop::cart", "adds_two_prices"), ("src/lib.rs", "pay (doctest 2)")
    assert rerun_tests(shop, [unit, second], CARGO_NET_OFFLINE="true") == {
        unit: "passed",
        ("src/lib.rs", "pay (doctest 1)"): "passed",
        second: "failed",
    }


def test_nextest_writes_a_report_of_the_selected_tests(shop, monkeypatch):
    need("nextest")
    monkeypatch.setenv("PATH", f"{TOOLS / 'nextest/bin'}{os.pathsep}{os.environ['PATH']}")
    shop.commit({".config/nextest.toml": "", "tests/pay.rs": "#[test]\nfn a() {}\n#[test]\nfn ab() {}\n"})
    tests = [("shop", "cart::adds_two_prices"), ("shop::pay", "a")]
    assert rerun_tests(shop, tests, CARGO_NET_OFFLINE="true") == dict.fromkeys(tests, "passed")
