"""The docs stay in step with the code."""

import json
import re
import runpy
import tomllib
from pathlib import Path

import jsonschema
import pytest

from baseline_gate.cli import gate
from baseline_gate.formats.config_file import parse_config
from baseline_gate.gate.rulebook import RULES

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted((ROOT / "docs").glob("*.md"))]
GENERATED = runpy.run_path(str(ROOT / "docs/generate.py"))["PAGES"]
SCHEMA = json.loads((ROOT / "docs/baseline-gate.schema.json").read_text())


@pytest.mark.parametrize("name", GENERATED)
def test_generated_pages_are_current(name):
    assert (ROOT / "docs" / name).read_text() == GENERATED[name](), "run `make docs`"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(), flags=re.DOTALL)
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text()
    assert [page.name for page in PAGES[1:] if str(page.relative_to(ROOT)) not in readme] == []


def test_the_manual_stays_short():
    assert sum(len(page.read_text().split()) for page in PAGES) < 14_000


def test_the_readme_shows_the_workflow_that_is_linted_and_tested():
    assert (ROOT / "examples/workflows/baseline-gate.yml").read_text() in PAGES[0].read_text()


def test_every_command_is_documented():
    text = (ROOT / "docs/local.md").read_text()
    assert [name for name in gate.commands if name != "action" and f"`{name}" not in text] == []


def test_every_configuration_shown_is_valid_for_the_gate_and_for_the_schema():
    shown = [text for page in PAGES for text in re.findall(r"```toml\n(.*?)```", page.read_text(), re.DOTALL)]
    files = [path.read_text() for path in (ROOT / "examples").rglob("baseline-gate.toml")]
    assert len(shown) > 5
    for text in shown + files:
        parse_config(text.encode(), text, RULES)
        jsonschema.validate(tomllib.loads(text), SCHEMA)


@pytest.mark.parametrize("text", ["[checks.a]\nrum = 'x'", "[policy]\nfail-on = 1", "[policy.severity]\nnope = 'off'"])
def test_the_schema_refuses_mistakes(text):
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(tomllib.loads(text), SCHEMA)
