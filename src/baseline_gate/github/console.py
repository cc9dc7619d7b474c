"""The step's log. The runner obeys commands in it, so they are switched off except while the gate gives one."""

import re
import sys
import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from secrets import token_hex
from typing import Literal

from baseline_gate.github.redaction import Secrets
from baseline_gate.model.words import clipped

AnnotationLevel = Literal["error", "warning", "notice"]

ANNOTATIONS = 10  # of each level; the runner drops the rest
LONGEST_MESSAGE = 4000
LONGEST_LINE = 1 << 16


def _escape_data(text: str) -> str:
    return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")


def _escape_property(text: str) -> str:
    return _escape_data(text).replace(":", "%3A").replace(",", "%2C")


class Console:
    """Writes the log, all on standard output, since the runner reads the two streams in no fixed order."""

    def __init__(self, secrets: Secrets) -> None:
        self._secrets = secrets
        self._lock = threading.RLock()
        self._resume = ""  # the word that switches commands on again, while they are off
        self._unfinished = ""
        self._annotations: Counter[AnnotationLevel] = Counter()

    def say(self, text: str) -> None:
        with self._lock:
            self._finish_line()
            self._text(f"{text}\n")

    def output(self, text: str) -> None:
        """Logs a command's output by whole lines, since a secret may arrive in two pieces."""
        with self._lock:
            text = self._secrets.redact_whole(self._unfinished + text)
            end = text.rfind("\n") + 1
            if len(text) - end > LONGEST_LINE:
                end = len(text) - LONGEST_LINE // 4
            self._unfinished = text[end:]
            if end:
                self._text(text[:end])

    @contextmanager
    def running(self, label: str) -> Iterator[None]:
        self._command("group", label)
        try:
            yield
        finally:
            self._command("endgroup", "")

    def annotate(self, level: AnnotationLevel, message: str, **properties: str | int | None) -> None:
        self._annotations[level] += 1
        if self._annotations[level] > ANNOTATIONS:
            self.say(message)
        else:
            self._command(level, clipped(self._secrets.redact(message), LONGEST_MESSAGE), **properties)

    def remove_matcher(self, owner: str) -> None:
        """Switches a problem matcher off for the rest of the job. One that was never registered is no error."""
        self._command("remove-matcher", "", owner=owner)

    def room(self, level: AnnotationLevel) -> int:
        """How many more annotations of this level the runner takes."""
        return max(ANNOTATIONS - self._annotations[level], 0)

    def close(self) -> None:
        """Switches commands back on, for the steps that follow."""
        with self._lock:
            self._finish_line()
            if self._resume:
                self._write(f"::{self._resume}::\n")
                self._resume = ""

    def _command(self, name: str, message: str, **properties: str | int | None) -> None:
        given = ",".join(f"{key}={_escape_property(str(value))}" for key, value in properties.items() if value)
        opening = f"{name} {given}" if given else name
        # The runner takes a line for one command only, but "##[" is defused in case it does not know this one.
        line = re.sub(r"##(?=\[)", "## ", f"::{opening}::{_escape_data(message)}")
        with self._lock:
            self.close()
            self._write(f"{line}\n")

    def _finish_line(self) -> None:
        rest, self._unfinished = self._unfinished, ""
        if rest:
            self._text(f"{rest}\n")

    def _text(self, text: str) -> None:
        if not self._resume:
            self._resume = token_hex(16)
            self._write(f"::stop-commands::{self._resume}\n")
        self._write(text)

    def _write(self, text: str) -> None:
        sys.stdout.buffer.write(self._secrets.redact(text).encode(errors="replace"))
        sys.stdout.buffer.flush()
