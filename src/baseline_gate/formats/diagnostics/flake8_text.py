"""flake8, pycodestyle, pylint and ruff's `concise`: `path:line:column: CODE message`."""

import re
from collections.abc import Sequence

from baseline_gate.formats.diagnostics.fields import line_number
from baseline_gate.formats.diagnostics.places import COLUMN, LINE, PATH
from baseline_gate.model.diagnostics import Diagnostic

_START = rf"{PATH}(?P<cell>:cell \d+)?{LINE}"
_REST = r" (?:\[\*\] )?(?P<message>.*)"
_FORMS = (
    re.compile(rf"{_START}(?:{COLUMN})?: \[?(?P<code>[A-Z]{{1,8}}\d{{1,5}})(?:\([\w-]+\), [^\]]*)?[\]:]?{_REST}"),
    re.compile(rf"{_START}{COLUMN}: (?P<code>[a-z]+(?:-[a-z0-9]+)+|SyntaxError):{_REST}"),
    re.compile(rf"{_START}: \[(?P<code>[a-z]+(?:-[a-z0-9]+)+)\]{_REST}"),
)


def match(line: str, _ahead: Sequence[str]) -> Diagnostic | None:
    for form in _FORMS:
        if found := form.match(line):
            number = 0 if found["cell"] else line_number(found["line"])
            return Diagnostic(found["path"], number, "unstated", found["code"], found["message"])
    return None
