"""Separates what the author of a Markdown text says from what the text quotes, shows as an example or hides."""

import re

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, blockquote

_QUOTED_OR_CODE = ("blockquote_open", "fence", "code_block")
# A code span comes first, so that `<!--` in backticks opens nothing.
_CODE_SPAN_OR_COMMENT = re.compile(r"(`[^`\n]*`)|<!--.*?(?:-->|\Z)", re.DOTALL)
_ANY_QUOTE = re.compile(r"[-+*\d.) \t]*>")  # also one in a list item
_DEEPEST_QUOTE = 4  # levels of nesting, each of which reads the quote's lines again


def own_lines(markdown: str) -> list[str]:
    """The lines as they were typed, without quotations, code blocks and HTML comments."""
    parser = MarkdownIt("commonmark").disable(["inline", "reference"])
    parser.block.ruler.at("blockquote", _short_blockquote, {"alt": ["paragraph", "blockquote", "list"]})
    lines = re.split(r"\r\n?|\n", markdown)
    for token in parser.parse(markdown):
        if token.type in _QUOTED_OR_CODE and token.map:
            for number in range(*token.map):
                lines[number] = ""
    return _CODE_SPAN_OR_COMMENT.sub(_shown, "\n".join(lines)).split("\n")


def _shown(match: re.Match[str]) -> str:
    """A code span as it is, and only the line ends of a comment."""
    return match[1] or "\n" * match[0].count("\n")


def _short_blockquote(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """The library's rule, but a `>` line that follows an unmarked line starts a new quote.

    Left alone, the rule looks ahead over all later quotes from each one, which takes minutes on a hostile comment.
    """

    def is_marked(line: int) -> bool:
        return state.src.startswith(">", state.bMarks[line] + state.tShift[line])

    if not is_marked(start) or state.level > _DEEPEST_QUOTE:
        return False
    if silent:  # the parser only asks whether a quote starts here
        return blockquote(state, start, end, silent)
    stop = start + 1
    while stop < end and is_marked(stop):
        stop += 1
    while stop < end and not _ANY_QUOTE.match(state.src, state.bMarks[stop], state.eMarks[stop]):
        stop += 1
    return blockquote(state, start, stop, silent)
