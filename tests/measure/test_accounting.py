"""What a command's output shows beyond its diagnostics."""

import io
import subprocess

import pytest

from baseline_gate.measure.accounting import Account
from baseline_gate.model.errors import UnknownFormatError
from baseline_gate.model.snapshot import CheckResult
from baseline_gate.pairing.paths import Resolver
from tests.formats.samples import read
from tests.support.results import ran
from tests.support.trees import MemoryTree

FILES = dict.fromkeys(["a.py", "a.c", "u.h", "a.go", "src/a.ts", "src/lib.rs", "A.java", "run.sh", "tsconfig.json"], "")
RUFF = "a.py:1:8: F401 `os` imported but unused\n"
MYPY = "a.py:3: error: No  [misc]\n"
TSC = "src/a.ts(1,7): error TS2322: Wrong.\n"


def settled(output, command="./lint", code=1, files=None, report=None):
    tree = MemoryTree(FILES | (files or {}))
    try:
        reports = [("out/lint", read(report)) if report else ("", read(output))]
    except UnknownFormatError:
        reports = []
    diagnostics = [each for _, parsed in reports for each in parsed.diagnostics]
    result = CheckResult("lint", "lint", "fail" if code else "pass", command, code, diagnostics=diagnostics)
    streams = [io.BytesIO(output.encode())]
    return Account(result, reports, streams, tree, Resolver(tree.paths, "/w"), "/w").settled()


def gaps(result):
    return [(gap.kind, gap.message.split("`")[1::2]) for gap in result.gaps]


@pytest.mark.parametrize(
    ("output", "place"),
    [
        ("a.py:4: something odd\n", ("a.py", 4)),
        ("[ERROR] /w/A.java:[3,5] cannot find symbol\n", ("A.java", 3)),
        ("web lint: src/a.ts(2,1): error TS1: No\n", ("src/a.ts", 2)),
        ("w: file:///w/A.java:7:1 Deprecated\n", ("A.java", 7)),
        ("::error file=a.py,line=9::No\n", ("a.py", 9)),
        ("In run.sh line 3:\necho $1\n", ("run.sh", 3)),
        (
            "error: unneeded `return`\n --> src/lib.rs:5:28\nnote: defined here\n --> src/lib.rs:1:1\n",
            ("src/lib.rs", 5),
        ),
        ("ERROR: /w/a.py Imports are incorrectly sorted\n", ("a.py", 0)),
        ("FILE: /w/a.py\n 6 | ERROR | Missing comment\n", ("a.py", 6)),
    ],
)
def test_a_line_that_looks_like_a_diagnostic_is_kept(output, place):
    assert [(each.path, each.line) for each in settled(RUFF + output).unread] == [place]


@pytest.mark.parametrize(
    "output",
    [
        "In file included from a.c:1,\n        from a.c:2:\nu.h:2:7: error: No\nu.h:1:1: note: declared here\n",
        "a.c: In function 'main':\na.c:9:3:   required from here\na.c:2:1: warning: No\n    2 | /* a.c:7: old */\n",
        MYPY + "a.py:3: note: See the manual\nFound 1 error in 1 file (checked 2 source files)\n",
        "a.go:3:6: x redeclared\n\ta.go:2:6: other declaration of x\n",
        TSC + "Found 1 error in src/a.ts:1\nErrors  Files\n     1  src/a.ts:1\n",
        RUFF + "/usr/lib/tool.py:12: DeprecationWarning: old\n12:30:01 started\nhttp://localhost:80 is up\n",
        RUFF + '  File "a.py", line 3, in f\n    at run (src/a.ts:1:2)\n',
    ],
)
def test_explanations_and_summaries_are_no_noise(output):
    result = settled(output)
    assert (result.unread, result.gaps, result.status) == ((), (), "fail")


def test_output_beside_a_report_is_unread_unless_it_repeats_the_report():
    report = '[{"filename": "a.py", "code": "F401", "message": "Unused", "location": {"row": 1}}]'
    assert [each.line for each in settled(RUFF + MYPY, report=report).unread] == [3]


@pytest.mark.parametrize(
    "output",
    [
        "A.java:1: warning: raw\nonly showing the first 100 warnings, of 105 total; use -Xmaxwarns\n",
        "a.c:1:1: error: No\ncompilation terminated due to -fmax-errors=1.\n",
        "a.go:1:1: undefined: x\na.go:9:1: too many errors\n",
        RUFF + "Diagnostics not shown: 4.\n",
        "".join(f"a.go:{line}:1: Not checked (errcheck)\n" for line in (1, 2, 3)),
    ],
)
def test_a_list_that_was_cut(output):
    assert [gap.kind for gap in settled(output).gaps] == ["cut"]


def test_a_cap_that_the_project_has_set_is_not_suspected():
    output = "".join(f"a.go:{line}:1: Not checked (errcheck)\n" for line in (1, 2, 3))
    assert settled(output, files={".golangci.yml": "issues:\n  max-same-issues: 0\n"}).gaps == ()


def test_a_syntax_error_keeps_tsc_from_checking_types():
    assert [gap.kind for gap in settled("src/a.ts(1,7): error TS1005: ';' expected.\n").gaps] == ["never-ran"]


@pytest.mark.parametrize(
    "output",
    [
        "error TS5023: Unknown compiler option '--strikt'.\n",
        "tsconfig.json(3,5): error TS5107: Option 'target=ES5' is deprecated.\n",
        RUFF + "source:1:1: E902 No such file or directory (os error 2)\n",
        "shop:1:0: F0001: No module named shop (fatal)\n",
        RUFF + "mypy: error: unrecognized arguments: --strikt\n",
        "a.c:1:1: error: No\ngcc: error: unrecognized command-line option '-Wbogus'\n",
    ],
)
def test_an_error_about_the_tool_s_options_is_a_crash(output):
    result = settled(output)
    assert (result.status, "its own options" in result.problem) == ("error", True)


NPM = "> shop@1.0.0 lint\n> {}\n\n"


@pytest.mark.parametrize(
    ("command", "output", "code", "wanted"),
    [
        ("ruff check && mypy .", RUFF, 1, [("never-ran", ["mypy ."])]),
        ("ruff check $(git ls-files | grep py)\nmypy .  # a && b\n", RUFF, 1, [("never-ran", ["mypy ."])]),
        ("(cd api && ruff check && ./more.sh) || true", RUFF, 0, [("never-ran", ["./more.sh"])]),
        ("./style.sh && mypy .", RUFF, 1, [("never-ran", ["mypy ."])]),
        ("ruff check && ruff format --check", RUFF, 1, [("never-ran", ["ruff format --check"])]),
        ("./one.sh && ./two.sh", RUFF, 1, [("may-not-have-run", ["./two.sh"])]),
        ("npm run lint", NPM.format("tsc && eslint .") + TSC, 2, [("never-ran", ["eslint ."])]),
        ("npm run lint && npm run docs", NPM.format("tsc") + TSC, 2, [("never-ran", ["npm run docs"])]),
        ("yarn lint", "$ tsc && eslint .\n" + TSC, 2, [("never-ran", ["eslint ."])]),
        ("ruff check && mypy .", "All checks passed!\n" + MYPY, 1, []),
        ("npm run build && npm run lint", NPM.format("tsc") + TSC, 2, []),
        ("npm run lint", NPM.format("tsc; eslint .") + TSC, 2, []),
        ("mkdir -p out && ruff check 'a && b' && echo done", RUFF, 1, []),
        ("ruff check || rc=1\nmypy . || rc=1\nexit $rc", RUFF, 1, []),
        ("set +e; ruff check; mypy .", RUFF, 1, []),
        ("flake8 --exit-zero && pyright", RUFF, 0, []),
    ],
)
def test_the_parts_of_a_chain_that_never_ran(command, output, code, wanted):
    assert gaps(settled(output, command, code)) == wanted


def test_what_follows_a_failing_test_run_never_ran():
    result = ran("a::one fail")
    result = CheckResult("tests", "tests", "fail", "pytest && mypy .", 1, cases=result.cases)
    assert gaps(Account(result, [], [], MemoryTree(FILES), Resolver(FILES), "/w").settled()) == [
        ("never-ran", ["mypy ."])
    ]


MAKEFILE = (
    "lint: style types\n\t@echo done\n\n"
    f"style:\n\t@echo '{RUFF.strip()}'; \\\n\t  false\n\t./spelling\n\ntypes:\n\ttrue --mypy\n\t-./types\n"
)


@pytest.mark.parametrize(
    ("command", "unrun"),
    [("make lint", ["./spelling", "./types"]), ("make style", ["./spelling"]), ("make -k", ["./spelling"])],
)
def test_the_recipes_that_make_never_reached(tmp_path, command, unrun):
    (tmp_path / "Makefile").write_text(MAKEFILE)
    done = subprocess.run(command.split(), cwd=tmp_path, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    assert gaps(settled(done.stdout, command, done.returncode, {"Makefile": MAKEFILE})) == [("never-ran", unrun)]
