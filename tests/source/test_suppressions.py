import pytest

from baseline_gate.rules.suppressions import suppression_added

# A line that holds HIT is a suppression, and no other is.
SOURCES = {
    "a.py": '''
HIT = 1  # noqa
HIT = 2  # NOQA: E501, F401
HIT = 3  # type: ignore[assignment]
HIT = 4  # legacy  # pragma: no cover
HIT = "#"  # pylint: disable=invalid-name
# ruff: noqa: E402 HIT
a = "# noqa"
b = """
x = 1  # type: ignore
"""
# Never write "# noqa" here, or a pragma: no cover.
# import os  # noqa
c = 1  # no noqa is needed
''',
    "a.tsx": """
// eslint-disable-next-line no-console -- HIT
/* eslint-disable HIT */
// @ts-ignore HIT
const HIT = <p>{/* @ts-expect-error */}</p>;
/* istanbul ignore next */ HIT();
const pattern = /['"]/; HIT(); // eslint-disable-line
// eslint-disable
// We do not use @ts-ignore.
const a = `${`// @ts-ignore`}`, b = "/* eslint-disable */";
const c = <p>// eslint-disable-line</p>;
""",
    "a.go": "package a\nvar HIT = '\"' //nolint:errcheck\nvar a = `\n//nolint\n`\n// Avoid //nolint.\n",
    "A.java": '@SuppressWarnings("HIT")\nclass A {\n/** @SuppressWarnings("x") */\nString a = "@Suppress(1)";\n}\n',
    "A.kt": '@file:Suppress("HIT")\n// @Suppress("x")\nval a = """\n@Suppress("x")\n"""\n',
    "a.rs": "#[allow(HIT)]\nfn a<'a>(x: &'a str) { r#\"#[allow(x)]\"#; }\n// #[allow(x)]\n",
    "a.cs": "#pragma warning disable HIT\n// #pragma warning disable CS1\n",
    "a.c": 'int HIT; // NOLINT\nchar *a = "// NOLINT";\n',
    "a.rb": "HIT = 1 # rubocop:disable Style/X\na = '# rubocop:disable Style/X'\n",
    "a.sh": "# shellcheck disable=HIT\ncat <<EOF\n# shellcheck disable=SC1\nEOF\n",
    "README.md": "```python\nx = 1  # noqa\n```\n",
    "vendor/a.go": "package a //nolint\n",
}


def test_only_what_a_tool_would_honour_counts(review):
    items, _ = review(suppression_added, {}, {path: text.encode() for path, text in SOURCES.items()})
    assert sorted((item.path, item.line) for item in items) == sorted(
        (path, number)
        for path, text in SOURCES.items()
        for number, line in enumerate(text.split("\n"), 1)
        if "HIT" in line
    )


FILLER = "".join(f"value{number} = {number}\n" for number in range(20))
OLD = "use(first, second)  # noqa: E1\n"


@pytest.mark.parametrize(
    ("change", "names"),
    [
        ({"a.py": FILLER + OLD}, []),
        ({"a.py": f"if ready:\n    {OLD}{FILLER}"}, []),
        ({"a.py": f"other()  #noqa:E1 because\n{FILLER}"}, []),
        ({"a.py": f"{FILLER}use(first, second, third)  # noqa: E1\n"}, []),
        ({"a.py": None, "b.py": OLD + FILLER}, []),
        ({"a.py": FILLER, "b.py": OLD}, []),
        ({"a.py": (OLD + FILLER).replace("\n", "\r\n").encode()}, []),
        ({"a.py": OLD + FILLER + OLD}, ["noqa: E1"]),
        ({"a.py": f"{FILLER}import os  # noqa: E1\n"}, ["noqa: E1"]),
        ({"a.py": OLD.replace("E1", "E1, E2") + FILLER}, ["noqa: E1, E2"]),
        ({"a.py": OLD.replace(": E1", "") + FILLER}, ["noqa"]),
        ({"a.py": f"# ruff: noqa: E1\nuse(first, second)\n{FILLER}"}, ["ruff: noqa: E1"]),
        ({"a.py": b"def (:\n\xff  # type: ignore\n"}, ["type: ignore"]),
    ],
)
def test_moved_or_edited_is_nothing_and_copied_or_widened_counts(review, change, names):
    items, _ = review(suppression_added, {"a.py": OLD + FILLER}, change)
    assert [item.name for item in items] == names


def test_narrowing_is_nothing(review):
    assert (
        review(suppression_added, {"a.py": "x = 1  # type: ignore\n"}, {"a.py": "x = 1  # type: ignore[a]\n"})[0] == []
    )


def test_an_annotation_can_widen_on_a_line_of_its_own(review):
    old = '@Suppress(\n    "A",\n    "C",\n)\nfun f() {}\n'
    base, change = {"A.kt": old, "B.kt": old + "\n"}, {"A.kt": old.replace('"A",', '"A",\n    "B",')}
    change["B.kt"] = old.replace('    "A",\n    "C",\n', '    "C",\n') + "\n"
    items, _ = review(suppression_added, base, change)
    assert [(item.path, item.line) for item in items] == [("A.kt", 1)]
