"""What a project of any stack has: shell scripts, JSON, YAML, and tools that read every language."""

import re

from baseline_gate.stacks import documents, lexer, loosening
from baseline_gate.stacks.directives import CODES, Directive
from baseline_gate.stacks.language import Language
from baseline_gate.stacks.settings import Settings, SettingsFile
from baseline_gate.stacks.stack import Stack

SHELL_WORD = re.compile(r"""[^\s"'`=;&|<>(),$]+""")

_LANGUAGES = (
    Language(
        extensions=("sh", "bash"),
        is_code=False,
        lexer=lexer.SHELL_LIKE,
        directives=(Directive("start", rf"#[ \t]*(?P<kind>shellcheck disable)={CODES}"),),
        paths_in_script=SHELL_WORD.findall,
    ),
    Language(extensions=("json", "jsonc", "json5"), is_code=False, lexer=documents.JSON_LEXER),
    Language(extensions=("yml", "yaml"), is_code=False, lexer=documents.YAML_LEXER),
)
_SETTINGS = Settings(
    files=(SettingsFile(r"\.(?:stylelint|semgrep)ignore", documents.read_ignore_file, "lint"),),
    rules=((r"lint\.unignored", loosening.shorter), (r"lint\.ignored", loosening.longer)),
)
STACK = Stack(name="common", languages=_LANGUAGES, settings=_SETTINGS)
