"""Splits Markdown into headings, bullets and prose, also where it is typed more loosely than CommonMark allows."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

from markdown_it import MarkdownIt
from markdown_it.token import Token

from baseline_gate.formats.encoding import strip_ansi

# Without these rules, an item that is indented too far or stands above `---` is still an item.
_PARSER = MarkdownIt("commonmark", {"maxNesting": 100}).disable(["code", "lheading", "reference", "inline"])
_LOOSE_HEADING = re.compile(r"(#{1,6})\s*(.*?)[\s#]*")
_LOOSE_BULLET = re.compile(r"(?:[-*+•–]|\d+[.)])(?:\s+|(?=\[))(.*)|(\[[ xX]?\]\s.*)")
_COMMENT = re.compile(r"<!--.*?-->", re.DOTALL)
_STRAY = {ord("\0"): None, ord("\ufeff"): None, ord("\x1a"): None, ord("\xa0"): " "}


@dataclass
class Block:
    kind: Literal["heading", "bullet", "prose", "code", "comment"]
    line: int
    lines: list[str] = field(default_factory=list)
    level: int = 0  # of a heading
    closer: str = ""  # what a code block or a comment that never ends is missing

    @property
    def text(self) -> str:
        return " ".join(" ".join(self.lines).splitlines()).strip()


def read_blocks(text: str) -> Iterator[Block]:
    tokens = _PARSER.parse(strip_ansi(text).translate(_STRAY))
    for index, token in enumerate(tokens):
        line = token.map[0] + 1 if token.map else 0
        if token.type == "heading_open":
            yield Block("heading", line, [_without_remark(tokens[index + 1].content)], level=len(token.markup))
        elif token.type == "paragraph_open":
            is_bullet = index > 0 and tokens[index - 1].type == "list_item_open"
            yield from _loose_blocks(tokens[index + 1].content, line, is_bullet=is_bullet)
        elif token.type == "fence":
            yield Block("code", line, token.content.splitlines(), closer="" if _is_closed(token) else token.markup)
        elif token.type == "html_block":
            visible = _COMMENT.sub(lambda comment: "\n" * comment[0].count("\n"), token.content)
            if visible.lstrip().startswith("<!--"):
                yield Block("comment", line, closer="-->")
            else:
                yield from _loose_blocks(visible, line, is_bullet=False)


def _loose_blocks(text: str, start: int, *, is_bullet: bool) -> list[Block]:
    """Split a paragraph at the lines that are meant as a bullet or a heading, such as `-[ ] item` and `##Title`."""
    blocks: list[Block] = []
    for number, line in enumerate(map(_without_remark, text.split("\n")), start):
        heading, bullet = _LOOSE_HEADING.fullmatch(line), _LOOSE_BULLET.fullmatch(line)
        if is_bullet and not blocks:
            blocks.append(Block("bullet", number, [line]))
        elif heading:
            blocks.append(Block("heading", number, [heading[2]], level=len(heading[1])))
        elif bullet:
            blocks.append(Block("bullet", number, [bullet[1] or bullet[2] or ""]))
        elif line and blocks and blocks[-1].kind != "heading" and not line.startswith("</"):
            blocks[-1].lines.append(line)
        else:
            blocks.append(Block("prose", number, [line]))
    return blocks


def _without_remark(line: str) -> str:
    return re.sub(r"\s*<!--[^`]*-->$", "", line.strip())


def _is_closed(fence: Token) -> bool:
    """Whether the block spans a line after its content, which can only be the closing fence."""
    start, end = fence.map or (0, 0)
    content = fence.content.removesuffix("\n").count("\n") + 1 if fence.content else 0
    return end - start > content + 1
