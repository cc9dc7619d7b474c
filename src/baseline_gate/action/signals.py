"""Cancelling: the runner sends SIGINT, then SIGTERM after seven seconds, and then kills."""

import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from baseline_gate.model.errors import Cancelled

SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


def hold_signals() -> None:
    """Keeps a signal waiting until `cancellable` is entered."""
    signal.pthread_sigmask(signal.SIG_BLOCK, SIGNALS)


@contextmanager
def cancellable(first: Callable[[], object] = lambda: None) -> Iterator[None]:
    """Makes the first signal call `first` and raise `Cancelled`. `first` is for what cannot wait for the unwinding."""

    def cancel(*_: object) -> None:
        _handle(_disregard)
        first()
        raise Cancelled

    _handle(cancel)
    try:
        signal.pthread_sigmask(signal.SIG_UNBLOCK, SIGNALS)
        yield
    finally:
        _handle(_disregard)


def _handle(handler: Callable[..., None]) -> None:
    for number in SIGNALS:
        signal.signal(number, handler)


def _disregard(*_: object) -> None:
    """Ignores a signal. Unlike SIG_IGN, this is not inherited by child processes."""
