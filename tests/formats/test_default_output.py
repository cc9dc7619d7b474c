"""The default output of linters and formatters. The samples are cut from real runs on small files."""

import subprocess

import pytest

from baseline_gate.model.errors import UnknownFormatError
from tests.formats.samples import read
from tests.support.project import BIN
from tests.support.results import linted
from tests.support.scenario import Commit, judged

PYRIGHT = """/w/b.py
  /w/b.py:4:12 - error: Type "int" is not assignable to return type "str"
  \xa0\xa0"int" is not assignable to "str" (reportReturnType)
  /w/b.py:5:13 - information: Type of "x" is "int"
  /w/b.py:6:1 - warning: Expression value is unused (reportUnusedExpression)
1 error, 1 warning, 1 information
"""
ESLINT = """
/w/my src/a.js
  1:18  warning  Expected '===' and instead saw '=='  eqeqeq
  2:26  error    Unexpected 'debugger' statement      no-debugger

/w/bad.js
  1:1  error  Parsing error: The keyword 'let' is reserved

✖ 3 problems (2 errors, 1 warning)
"""
BIOME = """b.js:1:1 lint/style/useConst  FIXABLE  ━━━━━━━━━━

  ! This let declares a variable that is only assigned once.

  > 1 │ let b = 1;

a.js:3:26 lint/suspicious/noDebugger  FIXABLE  ━━━━━━━━━━

  ✖ This is an unexpected use of the debugger statement.

a.js format ━━━━━━━━━━

  ✖ Formatter would have printed the following content:

check ━━━━━━━━━━

  ✖ Some errors were emitted while running checks.
"""
RUBOCOP = """Offenses:

a.rb:1:9: C: [Correctable] Layout/SpaceInsideParens: Space inside parentheses detected.
def Foo( a )
        ^
b.rb:2:1: E: Lint/Syntax: unexpected token $end

2 files inspected, 2 offenses detected, 1 offense autocorrectable
"""
GOLANGCI = """b.go:1: 1-12 lines are duplicate of `c.go:1-12` (dupl)
package x
a.go:6:11: Error return value of `os.Remove` is not checked (errcheck)
\tos.Remove("a")
2 issues:
"""
BLACK = "would reformat /w/b.py\nerror: cannot parse: /w/bad.py:1:4\n    def (:\n\nOh no!\n"
PRETTIER = """[warn] src/a b.js
[error] src/bad.js: SyntaxError: Unexpected token (1:7)
[error] > 1 | let = ;(
[warn] Code style issues found in the above file. Run Prettier with --write to fix.
"""
RUSTFMT = "Diff in /w/lib.rs:1:\n-fn a( ){}\n+fn a() {}\nDiff in /w/lib.rs:10:\n-fn b( ){}\n+fn b() {}\n"


@pytest.mark.parametrize(
    ("output", "wanted"),
    [
        (PYRIGHT, ["/w/b.py:4 error reportReturnType", "/w/b.py:5 note ", "/w/b.py:6 warning reportUnusedExpression"]),
        (ESLINT, ["/w/my src/a.js:1 warning eqeqeq", "/w/my src/a.js:2 error no-debugger", "/w/bad.js:1 error "]),
        (
            BIOME,
            ["b.js:1 warning lint/style/useConst", "a.js:3 error lint/suspicious/noDebugger", "a.js:0 unstated format"],
        ),
        (RUBOCOP, ["a.rb:1 unstated Layout/SpaceInsideParens", "b.rb:2 error Lint/Syntax"]),
        (GOLANGCI, ["b.go:1 unstated ", "a.go:6 unstated "]),
        (BLACK, ["/w/b.py:0 unstated format", "/w/bad.py:1 error "]),
        ("Would reformat: a.py\n1 file would be reformatted\n", ["a.py:0 unstated format"]),
        (PRETTIER, ["src/a b.js:0 unstated format", "src/bad.js:1 error "]),
        (RUSTFMT, ["/w/lib.rs:0 unstated format"]),
    ],
    ids=["pyright", "eslint", "biome", "rubocop", "golangci-lint", "black", "ruff format", "prettier", "rustfmt"],
)
def test_default_output(output, wanted):
    parsed = read(output)
    assert [f"{each.path}:{each.line} {each.level} {each.code}" for each in parsed.diagnostics] == wanted
    assert parsed.oldest_reader == 2


@pytest.mark.parametrize("option", ["--check", "--diff"])
def test_ruff_format_gives_one_diagnostic_for_a_file(tmp_path, option):
    (tmp_path / "a.py").write_text("x  = 1\n" + "y = 1\n" * 20 + "z  = 1\n")
    done = subprocess.run([BIN / "ruff", "format", "--no-cache", option], cwd=tmp_path, capture_output=True, text=True)
    assert [each.path for each in read(done.stdout).diagnostics] == ["a.py"]


def test_an_unformatted_file_stays_old_debt_when_its_first_slip_is_mended():
    error = "a.py:{} error unformatted File would be reformatted"
    base = Commit({"a.py": "x  = 1\ny = 1\nw = 1\nz  = 1\n"}, lint=linted(error.format(1)))
    assert judged(base, base.edited("a.py", "x  =", "x =", lint=linted(error.format(4)))).rules() == {
        "error-outstanding"
    }


@pytest.mark.parametrize(
    "output",
    [
        "[warn] there was one deprecation warning\n",
        "--- expected.txt\n+++ actual.txt\n",
        "  12:30  error  no heading\n",
    ],
)
def test_lookalikes_are_not_read(output):
    with pytest.raises(UnknownFormatError):
        read(output)
