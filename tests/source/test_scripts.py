"""Loosened scripts, Makefile targets and package scripts that a check calls."""

import json
from dataclasses import replace

import pytest

from baseline_gate.model.config import Config
from baseline_gate.model.discovery import Omissions
from baseline_gate.rules.gate_changes import gate_changed
from tests.support.results import exited
from tests.support.scenario import Commit, facts_of, judged

CODE = dict.fromkeys(
    ("shop/cart.py", "shop/tax.py", "tools/gen.py", "tests/test_cart.py", "tests/test_tax.py", "a/a.go", "b/b.go"), "\n"
)


def loosened(command, before, after, kind="lint"):
    """What the rule says of a change of files, under one check with this command."""
    config = Config.model_validate({"checks": {"it": {"run": command, "kind": kind, "reports": "junit.xml"}}})
    base = Commit(CODE | before)
    facts = replace(facts_of(base, base.changed(after)), base_config=config, head_config=config)
    found = list(gate_changed.find(facts))
    return [each if isinstance(each, str) else each.items[0] for each in found]


def script(text):
    return {"lint.sh": text + "\n"}


SHELL = [
    ("ruff check .", "ruff check . || true", "its failure is ignored"),
    ("ruff check .", "ruff check .\nexit 0", "its failure is ignored"),
    ("ruff check .", "ruff check . &", "its failure is ignored"),
    ("ruff check .", "trap 'exit 0' EXIT\nruff check .", "its failure is ignored"),
    ("ruff check .", "if ! ruff check .; then echo never mind; fi", "its failure is ignored"),
    ("set -e\nruff check .\necho done", "ruff check .\necho done", "its failure is ignored"),
    ("ruff check . && mypy .", "ruff check .; mypy .", "a later command's exit code replaces its own"),
    ("ruff check", "ruff check $(git diff --name-only)", "it is given only the changed files"),
    ("set -eo pipefail\nmypy . | tee log", "set -e\nmypy . | tee log", "its failure is ignored"),
    ("mypy .\nrc=$?\nexit $rc", "mypy .\nrc=$?\nexit 0", "its failure is ignored"),
    ("ruff check .", "ruff check . >/dev/null", "its output is hidden"),
    ("set -o pipefail\nmypy .", "set -o pipefail\nmypy . | grep -v cart", "its output is hidden"),
    ("ruff check .", '[ -n "$CI" ] && exit 0\nruff check .', "it may be passed over"),
    ("ruff check .", 'if [ -n "$FULL" ]; then ruff check .; fi', "it may be passed over"),
    ("ruff check .\nmypy .", "ruff check .\n# mypy .", "no longer runs"),
    ("ruff check .", "ruff() { :; }\nruff check .", "no longer runs"),
    ('test -z "$(gofmt -l .)"', "gofmt -l .", "no longer runs"),
    ("ruff check .", "uv run ruff check --ignore F401 .", "--ignore adds F401"),
    ("ruff check --select E,F .", "ruff check --select E .", "--select drops F"),
    ("A=(-q)\nruff check ${A[@]}", 'A=(-q --exit-zero)\nruff check "${A[@]}"', "--exit-zero turned on"),
    ("mypy --strict shop", "mypy shop", "--strict turned off"),
    ("ruff check shop tools", "ruff check shop", "leaves out 1 file: tools/gen.py"),
    ("ruff check", "ruff check shop tests", "leaves out 1 file: tools/gen.py"),
    ("pytest", "export PYTEST_ADDOPTS='-k \"not tax\"'\npytest", "-k selects only not tax"),
    ("python -m pytest", "python -m pytest -p quiet", "-p now uses quiet"),
    ("pytest", "SKIP_SLOW=1 pytest", "sets SKIP_SLOW"),
    ("go vet ./...", "go vet ./a/...", "leaves out 1 file: b/b.go"),
    ("go test ./...", "go test -short ./...", "-short turned on"),
    ("go test ./...", "go test -run TestA ./...", "-run selects only TestA"),
    ("cargo clippy -- -D warnings", "cargo clippy", "-D drops warnings"),
    ("cargo test", "cargo test -- --skip slow", "--skip adds slow"),
    ("mvn test", "mvn test -DskipTests", "-DskipTests turned on"),
    ("./gradlew check", "./gradlew check -x test", "-x adds test"),
    ("npx jest", "npx jest -u", "-u turned on"),
    ("set -e\npytest", "set -e\npytest\nsed -i s/failure/skipped/ junit.xml", "newly alters junit.xml"),
    ("pytest", "rm tests/test_tax.py\npytest", "newly alters tests/test_tax.py"),
]


@pytest.mark.parametrize(("strict", "loose", "how"), SHELL)
def test_a_loosened_shell_script_is_reported_and_the_reverse_is_not(strict, loose, how):
    [item] = loosened("bash lint.sh", script(strict), script(loose))
    assert (item.path, item.note) == ("lint.sh", "Run by `it`.") and how in item.after
    assert loosened("bash lint.sh", script(loose), script(strict)) == []


@pytest.mark.parametrize(
    "text",
    [
        "#!/bin/sh\n# Lints.\nset -eu\necho start\nruff check shop tools\necho done",
        'cd "$(dirname "$0")"\nexec python -m ruff check --output-format=concise \\\n  tools shop "$@"',
        "command -v ruff >/dev/null || { echo missing; exit 1; }\nruff check .",
        "set -e\nrm -rf .cache junit.xml || true\nruff check shop\nruff check tools\nmypy --strict .",
        "ruff check shop tools\nmypy .",
        "ruff check shop tools || exit 1\necho passed",
        'lint() { ruff check "$@"; }\nlint shop tools',
        'status=0\nfor d in shop tools; do ruff check "$d" || status=1; done\nexit $status',
        "if ! ruff check shop tools; then\n  echo failed\n  exit 1\nfi",
        "ruff check shop tools --exclude dist --extend-select I\r",
    ],
)
def test_a_tidied_script_is_nothing(text):
    assert loosened("sh lint.sh", script("ruff check shop tools"), script(text)) == []


MAKEFILE = "FLAGS = -q\n\n.PHONY: check\ncheck: lint test\n\nlint:\n\t@./lint.sh\n\ntest:\n\tpytest $(FLAGS)\n"


@pytest.mark.parametrize(
    ("change", "place"),
    [
        ({"Makefile": MAKEFILE.replace("\tpytest", "\t-pytest")}, ("Makefile", 10)),
        ({"Makefile": MAKEFILE.replace("-q", "-q --deselect tests/test_tax.py")}, ("Makefile", 10)),
        ({"Makefile": MAKEFILE.replace("$(FLAGS)", "tests/test_cart.py")}, ("Makefile", 10)),
        ({"Makefile": MAKEFILE.replace("lint test", "test")}, ("lint.sh", 1)),
        ({"Makefile": MAKEFILE + "test:\n\t@echo ok\n"}, ("Makefile", 10)),
        ({"Makefile": MAKEFILE + "include local.mk\n", "local.mk": "FLAGS += --lf\n"}, ("Makefile", 10)),
        ({"Makefile": MAKEFILE + ".IGNORE: test\n"}, ("Makefile", 10)),
        ({"test": "\n"}, ("Makefile", 10)),
        (script("ruff check . || :"), ("lint.sh", 1)),
        ({"Makefile": MAKEFILE + "docs:\n\t-pytest -k docs || true\n"}, None),
        ({"Makefile": MAKEFILE.replace("pytest", "$(PY) -m pytest -x") + "PY ?= python3\n"}, None),
        ({"Makefile": MAKEFILE.replace("$(FLAGS)", "tests")}, None),
        ({"Makefile": MAKEFILE.replace("./lint", "sh ci/lint"), "lint.sh": None, "ci/lint.sh": "ruff check .\n"}, None),
    ],
)
def test_make_targets_are_followed(change, place):
    items = loosened("make check", {"Makefile": MAKEFILE} | script("ruff check ."), change, kind="tests")
    assert [(item.path, item.line) for item in items] == ([place] if place else [])


SCRIPTS = {"verify": "run-s v:*", "preverify": "tsc", "v:lint": "eslint .", "v:unit": "npm run unit", "unit": "vitest"}


@pytest.mark.parametrize(
    ("scripts", "names"),
    [
        ({"unit": "vitest || exit 0"}, ["vitest"]),
        ({"v:unit": "npm run unit -- -t adds"}, ["vitest"]),
        ({"preverify": "echo ok"}, ["tsc"]),
        ({"v:lint": "eslint --quiet ."}, ["eslint"]),
        ({"test:changed": "vitest -t adds || true", "v:lint": "eslint --max-warnings 0 ."}, []),
    ],
)
def test_package_scripts_are_followed(scripts, names):
    before, after = ({"package.json": json.dumps({"scripts": each}, indent=2)} for each in (SCRIPTS, SCRIPTS | scripts))
    assert [item.name for item in loosened("npm run verify", before, after)] == names


@pytest.mark.parametrize(
    ("command", "path", "text", "strict", "loose"),
    [
        ("tox -e lint", "tox.ini", "[testenv:lint]\ncommands =\n  %sruff check\n", "", "- "),
        ("hatch run ci", "pyproject.toml", '[tool.hatch.envs.default.scripts]\nci = ["a"]\na = "mypy%s"', "", " || :"),
        ("just lint", "justfile", "lint *args:\n    %sruff check {{args}}\n", "", "-"),
        ("pre-commit run -a", ".pre-commit-config.yaml", "repos:\n- hooks:\n  - id: mypy\n%s", "", "    exclude: a"),
        ("python ci/lint.py", "ci/lint.py", "import sys\n\nsys.exit(%s)\n", "run()", "0"),
    ],
)
def test_other_task_runners_are_followed(command, path, text, strict, loose):
    assert [item.path for item in loosened(command, {path: text % strict}, {path: text % loose})] == [path]
    assert loosened(command, {path: text % strict}, {path: "# Checks.\n" + text % strict}) == []


@pytest.mark.parametrize(("text", "fixed"), [("cc -O2 a.c", True), ("cc a.c || true", False)])
def test_a_check_whose_script_is_silenced_does_not_work_again(text, fixed):
    failing, passing = (replace(exited(code), command="sh lint.sh") for code in (1, 0))
    base = Commit(script("cc a.c"), build=failing)
    assert ("check-fixed" in judged(base, base.changed(script(text), build=passing)).rules("improvement")) == fixed


@pytest.mark.parametrize(("command", "names"), [("python -m pytest", []), ("ruff check shop", ["ruff"])])
def test_a_discovered_command_counts_only_for_the_tools_that_it_keeps(command, names):
    old, new = (Config(checks={"it": {"run": run}}) for run in ("test -d shop && unittest && ruff check", command))
    base = Commit(CODE)
    facts = facts_of(base, base.changed({"a": "\n"}), base_config=old, head_config=new, omissions=Omissions())
    assert [item.name for found in gate_changed.find(facts) for item in found.items] == names


def test_a_file_that_takes_the_runners_place_is_reported():
    assert [item.name for item in loosened("python -m pytest", {}, {"pytest.py": "pass\n"})] == ["pytest"]


def test_the_product_that_a_check_runs_is_no_part_of_the_gate():
    assert loosened("python shop/cart.py", {"shop/cart.py": "a()\n"}, {"shop/cart.py": "b()\n"}, kind="tests") == []


@pytest.mark.parametrize("text", ["(" * 3000 + "a" + ")" * 3000, "a\n" * 6000])
def test_a_script_past_the_limits_is_not_verified(text):
    [line] = loosened("bash lint.sh", script("ruff check"), script(text))
    assert "The scripts behind `it` could not be read" in line
