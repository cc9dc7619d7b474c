"""Which of the repository's files a coverage report means."""

import pytest

from baseline_gate.measure.covered_files import covered_files
from baseline_gate.model.coverage import FileCoverage, line_ratio
from baseline_gate.model.parsed import Parsed
from baseline_gate.pairing.paths import Resolver

TWO_LINES = FileCoverage(0b110, 0b010)
PACKAGES = ["src/index.js", "packages/ui/src/index.js", "packages/ui/src/button.js", "packages/api/src/index.js"]


def found(files, reports, roots=()):
    """`files` are paths, or paths with their text. `reports` maps each report's name to the paths in it."""
    texts = files if isinstance(files, dict) else dict.fromkeys(files, "")
    resolver = Resolver(texts, "/checkout", lines=lambda path: texts[path].splitlines())
    parsed = [
        (name, Parsed("lcov", coverage=dict.fromkeys(paths, TWO_LINES), roots=roots)) for name, paths in reports.items()
    ]
    return covered_files(resolver, texts, parsed)


@pytest.mark.parametrize(
    ("report", "paths", "wanted"),
    [
        ("out/lcov.info", ["src/index.js"], ["src/index.js"]),
        ("packages/ui/out/lcov.info", ["src/index.js"], ["packages/ui/src/index.js"]),
        ("packages/ui/out/lcov.info", PACKAGES[:2], PACKAGES[:2]),
        ("packages/ui/lcov.info", ["../api/src/index.js"], ["packages/api/src/index.js"]),
        ("coverage/api/lcov.info", ["src/index.js"], ["packages/api/src/index.js"]),
        ("coverage/2.info", ["src/index.js", "src/button.js"], PACKAGES[1:3]),
    ],
)
def test_a_report_belongs_to_one_package(report, paths, wanted):
    assert list(found(PACKAGES, {report: paths}).coverage) == wanted


def test_ambiguous_paths_are_named_and_share_no_lines():
    result = found(PACKAGES[1:], {"out/1.info": ["src/index.js"], "out/2.info": ["src/index.js"]})
    assert not set(result.coverage) & set(PACKAGES)
    assert (line_ratio(result.coverage.values()), result.problems) == ((2, 4), [])
    assert "`src/index.js` (`packages/api/src/index.js`, `packages/ui/src/index.js`)" in result.gaps[0].message


@pytest.mark.parametrize("checkout", ["/checkout", "/elsewhere"])
def test_a_file_under_two_source_folders_is_not_guessed(checkout):
    files = ["lib/a/util.py", "lib/a/only.py", "b/util.py"]
    result = found(files, {"c.xml": ["util.py", "only.py"]}, roots=(f"{checkout}/lib/a", f"{checkout}/b"))
    assert set(result.coverage) & set(files) == {"lib/a/only.py"}
    assert [gap.kind for gap in result.gaps] == ["ambiguous"]


def test_kotlin_files_are_found_by_the_package_that_they_declare():
    files = {
        "src/main/kotlin/Util.kt": "// Licence\npackage com.acme.shop\n",
        "src/main/kotlin/network/Util.kt": "package com.acme.shop.net\n",
        "src/main/kotlin/Cart.kt": "package com.acme.shop\n",
    }
    paths = ["com/acme/shop/net/Util.kt", "com/acme/shop/Util.kt", "org/other/Cart.kt"]
    wanted = ["src/main/kotlin/network/Util.kt", "src/main/kotlin/Util.kt"]
    assert list(found(files, {"build/jacoco.xml": paths}).coverage) == wanted


@pytest.mark.parametrize(
    "foreign",
    [
        "/usr/include/c++/12/bits/stl_tree.h",
        "/usr/include/util.h",
        "/home/ci/.cargo/registry/src/index/serde-1.0.0/src/lib.rs",
        "../sibling/src/lib.rs",
        "node_modules/left/util.h",
        "/checkout/.venv/lib/site-packages/six.py",
        "build/_deps/fmt/format.h",
        "vendor/left/pad.go",
    ],
)
def test_foreign_files_do_not_count(foreign):
    files = ["app/vendor/invoice.py", "util.h", "src/lib.rs", "vendor/left/pad.go"]
    result = found(files, {"out/lcov.info": ["/checkout/app/vendor/invoice.py", foreign]})
    assert list(result.coverage) == ["app/vendor/invoice.py"]


def test_a_report_of_foreign_files_alone_is_a_problem():
    (problem,) = found(["a.c"], {"lcov.info": ["/usr/include/stdio.h"]}).problems
    assert "no path in lcov.info matches" in problem
