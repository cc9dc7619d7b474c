import pytest

from baseline_gate.source.bodies import beyond_bodies
from tests.support.trees import MemoryTree, diff_of

PYTHON = "class C:\n    size = 1\n\n    def m(self):\n        return 2\n\n\ndef f(\n    a=3,\n):\n    return a\n"
GO = "package m\n\nfunc F() int {\n\treturn 1\n}\n\nfunc G(a struct {\n\tSize int\n}) {}\n"
SCRIPT = "export function f(a): number {\n  return 1;\n}\nexport function g(a): {\n  size: 2;\n} {}\n"


@pytest.mark.parametrize(
    ("path", "text", "old", "new", "is_beyond"),
    [
        ("a.py", PYTHON, "return 2", "x = 4\n\n        return x", False),
        ("a.py", PYTHON, "return 2", "return 2\n    count: int", True),
        ("a.py", PYTHON, "size = 1", "count = 1", True),
        ("a.py", PYTHON, "m(self)", "m(self, a)", True),
        ("a.py", PYTHON, "a=3", "a=4", True),
        ("a.go", GO, "return 1", "return 2", False),
        ("a.go", GO, "Size", "Count", True),
        ("a.ts", SCRIPT, "return 1", "return 2", False),
        ("a.ts", SCRIPT, "size", "count", True),
        ("A.java", "class A {\n  int m() {\n    return 1;\n  }\n}\n", "1", "2", True),
    ],
)
def test_only_an_edit_that_plainly_lies_in_a_function_is_left_out(path, text, old, new, is_beyond):
    diff = diff_of(MemoryTree({path: text}), MemoryTree({path: text.replace(old, new)}))
    assert bool(beyond_bodies(diff, diff.changes)) == is_beyond
