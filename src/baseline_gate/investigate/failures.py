"""Whether two runs of a test failed in the same way."""

import re
from collections.abc import Sequence
from itertools import takewhile

from baseline_gate.pairing import names

_FRAME = re.compile(r"\s*(?:at \S|❯ |goroutine \d)")
_NOISE = re.compile(
    r"""(?<![\w/])(?:\.\.)?(?:/[\w.@+-]+)*/(?:tmp|T|pytest-\d+)/[^\s'"]*  # temporary files
      | (?<=\w\.go):\d+                                   # lines move
      | \d\d:\d\d:\d\d[.\d]* | datetime\([^()]*\) | \b1\d{9}[.\d]*    # clocks
      | 0x[0-9a-f]+
    """,
    re.VERBOSE,
)
_WORD = re.compile(r"[^\W\d]+")


class Failure:
    """A failure, known from one or more runs of the same code."""

    def __init__(self, first: str, repeats: Sequence[str] = ()) -> None:
        self._first = first
        # Where the words vary while the code does not, as with a port or a set, numbers and order say nothing.
        self._vague = len({_words(detail, brief=True) for detail in repeats}) > 1

    def matches(self, detail: str, *, brief: bool = False) -> bool:
        """`brief` leaves out the source that pytest quotes, which a harmless rename changes."""
        brief = brief or any("\n…\n" in text for text in (self._first, detail))  # cut at different places
        a, b = (_words(text, brief=brief) for text in (self._first, detail))
        return a == b or (self._vague and sorted(_WORD.findall(a)) == sorted(_WORD.findall(b)))


def _words(detail: str, *, brief: bool) -> str:
    """What went wrong, without the trace."""
    lines = detail.partition("\n…\n")[0].splitlines()
    if marked := [line for line in lines if line.startswith(("E  ", ">  "))]:
        lines = lines[:1] + ([] if brief else marked)
    else:
        lines = list(takewhile(lambda line: not _FRAME.match(line), lines))[:20]
    return " ".join(_NOISE.sub("…", names.stable("\n".join(lines))).split())
