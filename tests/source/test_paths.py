import pytest

from baseline_gate.source import paths
from baseline_gate.stacks import STACKS


def test_no_two_languages_share_an_extension():
    extensions = [name for stack in STACKS for language in stack.languages for name in language.extensions]
    assert len(extensions) == len(set(extensions))


@pytest.mark.parametrize(
    ("path", "is_code", "is_product_code"),
    [
        *((path, True, True) for path in ("a.py", "App.svelte", "A.groovy", "lib/a.ex")),
        *((path, True, False) for path in ("a.pyi", "build.gradle.kts", "a.h", "tests/a.py", "src/jvmTest/A.kt")),
        *((path, False, False) for path in ("a.sh", "a.yml", "README.md", "go", "a.py/README")),
    ],
)
def test_code(path, is_code, is_product_code):
    assert (paths.is_code(path), paths.is_product_code(path)) == (is_code, is_product_code)


@pytest.mark.parametrize(
    ("path", "holds_tests"),
    [
        *((path, True) for path in ("test_a.py", "a_test.go", "src/a.spec.ts", "CartIT.java")),
        *((path, False) for path in ("conftest.py", "tests/helpers.py", "__tests__/a.json", "Shop.Tests/Helper.cs")),
    ],
)
def test_a_helper_is_a_test_file_that_holds_no_tests(path, holds_tests):
    assert (paths.is_test(path), paths.holds_tests(path)) == (True, holds_tests)


@pytest.mark.parametrize(
    ("path", "inside"),
    [
        ("node_modules/a/node_modules/b/index.js", "b/index.js"),
        ("/usr/lib/python3/dist-packages/a.py", "a.py"),
        ("vendor/a.go", "a.go"),
        ("my_vendor/a.go", ""),
        ("src/vendor.py", ""),
    ],
)
def test_third_party_folders(path, inside):
    assert (paths.is_third_party(path), paths.inside_third_party(path)) == (bool(inside), inside)
