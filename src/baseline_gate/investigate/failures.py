"""Whether two runs of a test failed in the same way."""

import re
from collections.abc import Sequence
from itertools import takewhile

from baseline_gate.formats.marked_lines import marked_lines
from baseline_gate.pairing import names
from baseline_gate.stacks.recognition import RUNNERS

_TEMPORARY_FILE = r"""(?<![\w/])(?:\.\.)?(?:/[\w.@+-]+)*/(?:tmp|T)/[^\s'"]*"""
_CLOCK = r"\d\d:\d\d:\d\d[.\d]*|\b1\d{9}[.\d]*"
_ADDRESS = "0x[0-9a-f]+"
_NOISE = re.compile(
    "|".join([_TEMPORARY_FILE, _CLOCK, _ADDRESS, *(runner.noise for runner in RUNNERS if runner.noise)])
)
_FRAME = re.compile("|".join(runner.frame for runner in RUNNERS if runner.frame))
_WORD = re.compile(r"[^\W\d]+")


class Failure:
    """A failure, known from one or more runs of the same code."""

    def __init__(self, first: str, repeats: Sequence[str] = ()) -> None:
        self._first = first
        # Where the words vary while the code does not, as with a port or a set, numbers and order say nothing.
        self._vague = len({_words(detail, brief=True) for detail in repeats}) > 1

    def matches(self, detail: str, *, brief: bool = False) -> bool:
        """Whether `detail` tells the same failure. `brief` ignores quoted source, which a harmless rename changes."""
        brief = brief or any("\n…\n" in text for text in (self._first, detail))  # cut at different places
        a, b = (_words(text, brief=brief) for text in (self._first, detail))
        return a == b or (self._vague and sorted(_WORD.findall(a)) == sorted(_WORD.findall(b)))


def _words(detail: str, *, brief: bool) -> str:
    """What went wrong, without the trace."""
    lines = detail.partition("\n…\n")[0].splitlines()
    if marked := marked_lines(lines):
        lines = lines[:1] + ([] if brief else marked)
    else:
        lines = list(takewhile(lambda line: not _FRAME.match(line.lstrip()), lines))[:20]
    return " ".join(_NOISE.sub("…", names.stable("\n".join(lines))).split())
