"""Jinja, sandboxed, over the templates that ship with the package."""

from functools import cache
from pathlib import Path

from jinja2 import FileSystemLoader, StrictUndefined, select_autoescape
from jinja2.sandbox import ImmutableSandboxedEnvironment

from baseline_gate.render import text

_PACKAGE = Path(__file__).parents[1]
# Inside the package in a wheel; at the top of a source checkout.
TEMPLATES = _PACKAGE / "templates" if (_PACKAGE / "templates").is_dir() else _PACKAGE.parents[1] / "templates"
# Users' templates rely on these names.
_FILTERS = {
    "text": text.escape,
    "prose": text.prose,
    "code": text.code,
    "cell": text.cell,
    "block": text.block,
    "command": text.command,
    "summary": text.summary,
}


@cache
def environment() -> ImmutableSandboxedEnvironment:
    jinja = ImmutableSandboxedEnvironment(
        loader=FileSystemLoader(TEMPLATES),
        autoescape=select_autoescape(["html.j2"], default_for_string=False),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        optimized=False,  # folding constants does not pay for a template that is rendered once or twice
    )
    jinja.filters.update(_FILTERS)
    return jinja
