"""Case files as people write them."""

import json

import pytest

from baseline_gate.formats.encoding import decode
from baseline_gate.model.config import Check
from baseline_gate.model.errors import ReportError
from baseline_gate.model.probes import Expectation
from baseline_gate.probes.files import read_harness_results, read_probes
from baseline_gate.probes.files.pins import with_keys

CASES = '{"id": "café", "input": {"a": 1}, "class": "fail", "lacks": "x"}\n\n{"id": 2, "input": "", "equals": "y\\n"}\n'
KEYS = """# Keys

- Prose, and `code` in it.
- Input: [a link](elsewhere.md)

* [x] `say "é"` exits 1
  and prints `no`.
1. [ ] Help: `say
   --help` contains `usage`, does not print `error` (covers R-1, R-2)

```
- [ ] an example
```
<!--
- [ ] put aside
-->

### `greeter.greet`
- **input**: " ",
  "es"
- expects: `raises ValueError("empty name")`
- pins: it is stripped
"""
SAVED = {
    "plain": str.encode,
    "mark": lambda text: text.encode("utf-8-sig"),
    "crlf": lambda text: text.replace("\n", " \r\n").encode(),
    "utf-16": lambda text: text.encode("utf-16"),
    "windows": lambda text: text.encode("cp1252"),
}


def read(text, name):
    return read_probes(text, name, Check(kind="probes", cases=name, run="cat"))


@pytest.mark.parametrize("save", SAVED.values(), ids=SAVED)
def test_json_lines(save):
    assert [(p.id, p.line, p.input, p.group, p.expects) for p in read(decode(save(CASES)), "c.jsonl")] == [
        ("café", 1, '{"a": 1}', "fail", Expectation(lacks=("x",))),
        ("2", 3, "", None, Expectation(equals="y")),
    ]


@pytest.mark.parametrize("save", SAVED.values(), ids=SAVED)
def test_markdown(save):
    assert [(p.line, p.input, p.covers, p.expects) for p in read(decode(save(KEYS)), "k.md")] == [
        (6, 'say "é"', (), Expectation(exit=1, equals="no")),
        (8, "say --help", ("R-1", "R-2"), Expectation(contains=("usage",), lacks=("error",))),
        (19, "greeter.greet(' ', 'es')", (), Expectation(call="raises ValueError('empty name')")),
    ]


@pytest.mark.parametrize(
    "text",
    [
        "-[ ] `a` exits 0\n-[x] `b` exits 0",
        "• `a` exits 0\n• `b` exits 0",
        "[ ] `a` exits 0\n[ ] `b` exits 0\n---",
        "        - [ ] `a` exits 0\n> - [ ] `b` exits 0 <!-- why -->",
        "<details>\n- [ ] `a` exits 0\n- [ ] `b` exits 0\n</details>",
        "- [ ] `a` exits 0\n  - [ ] `b` exits 0\n\n- ```\n  - [ ] an example\n  ```",
    ],
)
def test_items_that_are_typed_loosely_are_graded(text):
    assert [probe.id for probe in read(text, "k.md")] == ["a exits 0", "b exits 0"]


@pytest.mark.parametrize("save", SAVED.values(), ids=SAVED)
def test_pinning_keeps_the_encoding(save):
    written = with_keys(save(CASES), {3: {"equals": "z", "exit": 0}})
    assert written == save(CASES.replace('"y\\n"', '"z", "exit": 0'))
    assert json.loads(decode(with_keys(written, {1: {"equals": "ü→"}})).splitlines()[0])["equals"] == "ü→"


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ('{"id": "a", "input": ""}', "duplicate of line 1"),
        ('{"id": "b", "input": ""},', "not JSON"),
        ('[{"id": "b"}]', "one object per line"),
        ('{"input": ""}', "'id' should be"),
        ('{"id": "b"}', "no 'input'"),
        ('{"id": "b", "input": "", "contain": "x"}', "did you mean 'contains'"),
        ('{"id": "b", "input": "", "expected": "x"}', "nothing reads 'expected'"),
        ('{"id": "b", "input": "", "lacks": "x", "lacks": "y"}', "given twice"),
        ('{"id": "b", "input": "", "contains": ""}', "not empty"),
        ('{"id": "b", "input": "", "matches": "("}', "not a regular expression"),
        ('{"id": "b", "input": "", "exit": "0"}', "without quotes"),
        ('{"id": "b", "input": "", "class": "incident"}', '"pass" or "fail"'),
        ('{"id": "b", "input": "\\ud800"}', "surrogate"),
    ],
)
def test_a_bad_case_gets_its_file_and_line(line, words):
    with pytest.raises(ReportError, match=f"^c.jsonl:3: .*{words}"):
        read(f'{{"id": "a", "input": ""}}\n\n{line}\n', "c.jsonl")


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("- [ ] It looks right", 2, "no machine can tick 'It looks right'"),
        ("- [ ] `run`", 2, "no machine can tick"),
        ("- [ ] `run` exits 0 and feels fast", 2, "no machine can tick 'and feels fast'"),
        ("- [X] `ok` exits 0", 2, "duplicate of line 1"),
        ("```\n- [ ] `run` exits 0", 2, "never ends"),
        ("<!--\n- [ ] `run` exits 0", 2, "never ends"),
        ("\n| [ ] `run` exits 0 |", 3, "not in a list"),
        ("- input: 1\n- expects: 1", 2, "no symbol"),
        ("### `a.b`\nIt works.", 2, "nothing to grade"),
        ("### `a.b`\n- input: 1", 3, "no 'expects'"),
        ("### `a.b`\n- input: 1\n- expect: 1", 4, "did you mean 'expects'"),
        ("### `a.b`\n- input: open('x')\n- expects: 1", 3, "literal arguments"),
        ("### `a.b`\n- input: 1\n- expects: a friendly greeting", 4, "no machine can check"),
    ],
)
def test_a_bad_key_gets_its_file_and_line(text, line, words):
    with pytest.raises(ReportError, match=f"^k.md:{line}: .*{words}"):
        read(f"- [ ] `ok` exits 0\n{text}\n", "k.md")


@pytest.mark.parametrize(
    ("first", "second", "errors"),
    [
        ({"error": "no key"}, {"passed": True}, ["no key", ""]),
        ({"passed": False, "error": "too long"}, {"passed": True}, ["", ""]),
        ({"passed": False, "error": "no key"}, {"passed": False, "error": "no key"}, ["no key", "no key"]),
        (
            {"passed": False, "reason": "HTTP 429"},
            {"passed": False, "reason": "expected 'try again'"},
            ["HTTP 429", ""],
        ),
    ],
)
def test_which_results_of_a_harness_could_not_run(first, second, errors):
    text = f"{json.dumps({'id': 'a'} | first)}\n{json.dumps({'id': 'b'} | second)}"
    assert [result.error for result in read_harness_results(text, "r.jsonl")] == errors
