"""Writes the docs that follow from the code: the rules, the configuration's keys and its JSON Schema."""

import json
import re
from pathlib import Path

from pydantic import BaseModel
from pydantic_core import to_jsonable_python

from baseline_gate.gate.rulebook import RULES
from baseline_gate.model.config import Check, Config, Policy
from baseline_gate.model.severity import SEVERITIES

DOCS = Path(__file__).parent
RULES_INTRO = """# Rules

<!-- Written by `make docs` from the rules that src/baseline_gate/gate/rulebook.py gathers. -->

A critical finding holds the change, and `severity` in the [policy](configuration.md#policy) changes a rule's grade.
Rules marked † are critical under the [`agents` preset](local.md#coding-agents). Each finding has its advice.
"""


def rules() -> str:
    parts = [RULES_INTRO]
    for severity in SEVERITIES:
        parts.append(f"## {severity.capitalize()}\n")
        for rule in (rule for rule in RULES.values() if rule.severity == severity):
            limits = "" if rule.acceptable else " It cannot be accepted."
            if rule.held_by_preset:
                limits += " †"
            parts.append(f"### {rule.id}\n\n{rule.meaning}{limits}\n")
    return "\n".join(parts)


def keys(table: type[BaseModel]) -> str:
    rows = ["| Key | Default | Meaning |", "|---|---|---|"]
    for field in table.model_fields.values():
        if field.alias not in ("checks", "policy"):
            shown = field.default not in (None, (), {}) and field.alias != "kind"
            default = f"`{json.dumps(to_jsonable_python(field.default))}`" if shown else ""
            rows.append(f"| `{field.alias}` | {default} | {field.description} |")
    return "\n".join(rows)


def configuration() -> str:
    tables = {table.__name__: keys(table) for table in (Config, Check, Policy)}
    return re.sub(
        r"(<!-- keys of (\w+) -->\n).*?(<!-- end -->)",
        lambda match: f"{match[1]}{tables[match[2]]}\n{match[3]}",
        (DOCS / "configuration.md").read_text(),
        flags=re.DOTALL,
    )


def schema() -> str:
    document = {"$schema": "https://json-schema.org/draft/2020-12/schema"} | Config.model_json_schema()
    document["$defs"]["Policy"]["properties"]["severity"]["propertyNames"] = {"enum": list(RULES)}
    del document["$defs"]["Check"]["properties"]["kind"]["default"]  # it depends on the check's name
    return json.dumps(document, indent=2) + "\n"


PAGES = {"rules.md": rules, "configuration.md": configuration, "baseline-gate.schema.json": schema}

if __name__ == "__main__":
    for name, write in PAGES.items():
        (DOCS / name).write_text(write())
