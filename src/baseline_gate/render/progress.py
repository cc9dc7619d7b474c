"""Live progress: a spinner on a terminal, plain lines elsewhere."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from baseline_gate.model.secrets import SecretValues
from baseline_gate.model.words import clipped
from baseline_gate.render.text import one_line, printable

_LONGEST_LINE = 1 << 16


@dataclass
class Progress:
    verbose: bool = False  # show the commands' own output
    secrets: SecretValues = field(default_factory=SecretValues)
    _unfinished: str = ""

    def say(self, text: str) -> None:
        self._finish_line()
        # While a spinner turns, Rich stands in for sys.stderr and keeps lines above it.
        print(printable(self.secrets.mask(text)), file=sys.stderr, flush=True)

    def output(self, text: str) -> None:
        """Show a command's output. With secrets about, that goes by whole lines, since one may arrive in two pieces."""
        if not self.verbose:
            return
        text = self._unfinished + text
        end = text.rfind("\n") + 1 if self.secrets and len(text) < _LONGEST_LINE else len(text)
        self._unfinished = text[end:]
        print(self.secrets.mask(text[:end]), end="", file=sys.stderr, flush=True)

    def _finish_line(self) -> None:
        if self._unfinished:
            self.output("\n")

    @contextmanager
    def running(self, label: str) -> Iterator[None]:
        if self.verbose or not sys.stderr.isatty():
            self.say(one_line(label))
            yield
            return
        from rich import progress
        from rich.console import Console

        columns = (
            progress.SpinnerColumn(),
            progress.TimeElapsedColumn(),
            progress.TextColumn("{task.description}", markup=False),
        )
        console = Console(stderr=True)
        with progress.Progress(*columns, console=console, transient=True, redirect_stdout=False) as display:
            display.add_task(clipped(one_line(self.secrets.mask(label)), max(20, console.width - 12)), total=None)
            yield
