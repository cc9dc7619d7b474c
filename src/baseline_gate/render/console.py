"""The pieces of terminal output. Text from a report never counts as Rich markup."""

import io
from collections.abc import Iterable, Sequence

from rich.console import Console, RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from baseline_gate.render.text import one_line, printable


def printed(parts: Iterable[RenderableType], *, colour: bool = False) -> str:
    """Render the parts as text. Lines are never wrapped, so that paths and commands can be copied and searched."""
    out = io.StringIO()
    console = Console(file=out, force_terminal=colour, color_system="standard" if colour else None, width=1000)
    for part in parts:
        console.print(part, soft_wrap=isinstance(part, Text))
    return "".join(f"{text.rstrip()}\n" for text in out.getvalue().split("\n")[:-1])


def grid(header: Sequence[str], rows: Iterable[Sequence[str | Text]]) -> RenderableType:
    result = Table(*header, box=None, header_style="dim", pad_edge=False)
    for row in rows:
        result.add_row(*(Text(one_line(cell)) if isinstance(cell, str) else cell for cell in row))
    return Padding(result, (1, 0, 0, 2), expand=False)


def line(text: str, indent: int = 0, style: str = "") -> Text:
    return Text("\n".join(" " * indent + part for part in printable(text).split("\n")), style)
