"""Reads shell text into its simple commands, and tells for each whether its failure and its output count."""

import re
import shlex
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from baseline_gate.stacks.syntax import Grammar, Node, children, line, text

_GRAMMAR = Grammar("tree_sitter_bash")
_SEQUENCES = ("program", "compound_statement", "subshell", "do_group")
_BRANCHES = ("if_statement", "elif_clause", "else_clause", "while_statement", "case_item")
_VARIABLE = re.compile(
    r"""(?P<quote>"?)\$(?P<brace>\{)?(?P<name>\w+|[@*])(?(brace)(?:\[@\]|:?-(?P<default>[^}]*))?\})(?P=quote)"""
)
_KEEPS_FAILURE = re.compile(r"\b(?:exit|return) +(?!0\b)[\w$\"]|\b(?:false|die|fail\w*)\b|\w=(?!0\b)|\(\(")
_LOOKS_AT_FAILURE = re.compile(r"\|\||^if\b")
_EXITS = re.compile(r"\bexit\b(?! +0)")
_LEAVES = re.compile(r"(?:exit|return)(?: +0)?|exec +true")
_CANNOT_FAIL = re.compile(r"(?:true|:|echo|printf|rm|cat|exit +0|return +0)(?:\s.*)?", re.DOTALL)
_QUESTION = re.compile(r"[\[!]|(?:test|false|which|type|command -v)\b")
_FILTER = re.compile(r"(?:[ef]?grep|rg|head|tail|sed|awk|wc|true)\b")
_MOST_CHARACTERS = 10_000  # of a variable's value, which can double on each line


class Setting(NamedTuple):
    """What the text around a command makes of it."""

    decides: bool = True  # its failure fails the whole
    is_overruled: bool = False  # a later command that can fail too gives the exit code
    is_hidden: bool = False  # its output is dropped or filtered
    conditions: int = 0  # on which it depends whether it runs
    writes: tuple[str, ...] = ()  # the files that its output goes to


class Command(NamedTuple):
    words: list[str]
    line: int
    setting: Setting
    variables: Mapping[str, str]  # its environment


@dataclass
class Shell:
    """One run of a shell. It keeps its options, variables and functions from one command to the next."""

    stops_on_error: bool = False
    pipes_fail: bool = False
    variables: dict[str, str] = field(default_factory=dict)
    exported: dict[str, str] = field(default_factory=dict)
    _functions: dict[str, Node] = field(default_factory=dict)
    _exits: int = 0  # earlier commands that may have ended the run with success
    _is_trapped: bool = False

    def commands(self, script: str, setting: Setting) -> Iterator[Command]:
        if re.match(r"#!.* -\w*e", script):
            self.stops_on_error = True
        return self._walk(_GRAMMAR.parse(script.replace("\r\n", "\n").encode(errors="replace")), setting)

    def _walk(self, node: Node, setting: Setting) -> Iterator[Command]:
        parts = [part for part in node.named_children if part.type != "comment"]
        if node.type in _SEQUENCES:
            yield from self._sequence(parts, setting)
        elif node.type in _BRANCHES:
            yield from self._branch(node, parts, setting)
        elif node.type == "list" and len(parts) > 1:
            yield from self._and_or(parts[0], parts[-1], setting)
        elif node.type == "pipeline":
            yield from self._pipeline(parts, setting)
        elif node.type == "redirected_statement":
            yield from self._walk(parts[0], _redirected(node, setting))
        elif node.type == "function_definition":
            self._functions[text(parts[0])] = parts[-1]
        else:
            if node.type == "negated_command" and not _FILTER.match(text(parts[0])):
                setting = setting._replace(decides=False)
            self._assign(node)
            for part in parts:
                yield from self._walk(part, setting)
            if node.type in ("command", "test_command"):
                yield from self._simple(node, setting)

    def _sequence(self, statements: Sequence[Node], setting: Setting) -> Iterator[Command]:
        """Without `set -e`, a last command that cannot fail takes the place of every exit code before it."""
        last = text(statements[-1]) if statements else ""
        for statement, following in zip(statements, [*statements[1:], None], strict=False):
            is_kept = re.search(r"\$\?|PIPESTATUS", text(following)) and not _LEAVES.fullmatch(last)
            is_overruled = following is not None and not self.stops_on_error and not is_kept
            in_background = text(statement.next_sibling) == "&" and "wait" not in text(statement.parent)
            if in_background or (is_overruled and _CANNOT_FAIL.fullmatch(last) and not _EXITS.search(text(statement))):
                yield from self._walk(statement, setting._replace(decides=False))
            elif is_overruled and not _LOOKS_AT_FAILURE.search(text(statement)):
                yield from self._walk(statement, setting._replace(is_overruled=True))
            else:
                yield from self._walk(statement, setting)

    def _branch(self, node: Node, parts: Sequence[Node], setting: Setting) -> Iterator[Command]:
        asked = node.children_by_field_name("condition")
        for part in parts:
            if part in asked:
                leads_to_failure = bool(_KEEPS_FAILURE.search(text(node)[len(text(part)) :]))
                tested = part.named_children[0] if part.type == "negated_command" else part
                yield from self._walk(tested, setting._replace(decides=setting.decides and leads_to_failure))
            else:
                yield from self._walk(part, setting._replace(conditions=setting.conditions + 1))

    def _and_or(self, left: Node, right: Node, setting: Setting) -> Iterator[Command]:
        is_or = text(left.next_sibling) == "||"
        is_asked = not is_or and bool(_QUESTION.match(text(left)))
        is_lost = is_asked or (is_or and not _KEEPS_FAILURE.search(text(right)) and text(right) != "exit")
        yield from self._walk(left, setting._replace(decides=False) if is_lost else setting)
        yield from self._walk(right, setting._replace(conditions=setting.conditions + (is_or or is_asked)))

    def _pipeline(self, parts: Sequence[Node], setting: Setting) -> Iterator[Command]:
        is_filtered = any(_FILTER.match(text(part)) for part in parts[1:])
        piped = setting._replace(
            decides=setting.decides and self.pipes_fail, is_hidden=setting.is_hidden or is_filtered
        )
        for part in parts:
            yield from self._walk(part, setting if part == parts[-1] else piped)

    def _assign(self, node: Node) -> None:
        if node.type == "for_statement":
            values = (self._expanded(text(value)) for value in node.children_by_field_name("value"))
            self.variables[text(node.child_by_field_name("variable"))] = " ".join(values)
        elif node.type == "variable_assignment" and node.parent and node.parent.type != "command":
            name, value = self._assignment(node)
            self.variables[name] = value
            if text(node.parent).startswith("export ") or name in self.exported:
                self.exported[name] = value

    def _assignment(self, node: Node) -> tuple[str, str]:
        name, _, value = text(node).partition("=")
        earlier = self.variables.get(name.rstrip("+"), "") if name.endswith("+") else ""
        if value[:1] + value[-1:] in ("()", '""', "''"):
            value = value[1:-1]
        return name.rstrip("+"), f"{earlier} {self._expanded(value)}".strip()[:_MOST_CHARACTERS]

    def _simple(self, node: Node, setting: Setting) -> Iterator[Command]:
        assignments = children(node, "variable_assignment")
        written = " ".join(text(part) for part in node.children if part not in assignments)
        words = split(self._expanded(written))
        if not words:
            return
        if words[0] in self._functions:
            others = {name: body for name, body in self._functions.items() if name != words[0]}
            inner = replace(self, _functions=others, variables=self.variables | {"@": shlex.join(words[1:])})
            yield from inner._walk(self._functions[words[0]], setting)
            return
        self._take_options(words)
        ends_the_run = words[0] == "exit" and not _LEAVES.fullmatch(written)
        setting = setting._replace(
            decides=(setting.decides or ends_the_run) and not self._is_trapped,
            conditions=setting.conditions + self._exits,
        )
        yield Command(words, line(node), setting, self.exported | dict(map(self._assignment, assignments)))
        follows_failure = written == "exit" and text(node.prev_sibling) == "||"
        self._exits += bool(_LEAVES.fullmatch(written)) and not follows_failure

    def _take_options(self, words: Sequence[str]) -> None:
        if words[0] == "trap" and any("exit 0" in word for word in words):
            self._is_trapped = True
        if words[0] != "set":
            return
        sign = "-"
        for word in words[1:]:
            sign = word[0] if word.startswith(("-", "+")) else sign
            if word == "errexit" or re.fullmatch(r"[-+]\w*e\w*", word):
                self.stops_on_error = sign == "-"
            elif word == "pipefail":
                self.pipes_fail = sign == "-"

    def _expanded(self, written: str) -> str:
        def value(found: re.Match[str]) -> str:
            return self.variables.get(found["name"]) or found["default"] or found[0]

        return _VARIABLE.sub(value, written)


def split(written: str) -> list[str]:
    """A command's words, without their quotes."""
    try:
        return shlex.split(written)
    except ValueError:
        return written.split()


def _redirected(statement: Node, setting: Setting) -> Setting:
    redirects = [
        each for part in (statement, *statement.named_children[1:]) for each in children(part, "file_redirect")
    ]
    files = [
        text(each.child_by_field_name("destination")) for each in redirects if re.match(r"[\d&]?>(?!&)", text(each))
    ]
    if not files:
        return setting
    return setting._replace(is_hidden=True, writes=(*setting.writes, *(name.strip("'\"") for name in files)))
