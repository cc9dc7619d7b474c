"""Masks secrets in results and reports, before they are stored or shown."""

import dataclasses
import pickle
from typing import Any, TypeVar

from baseline_gate.model.secrets import SecretValues

T = TypeVar("T")

# The gate matches by these. They come from the repository or from the gate, and never from what a command printed.
_KEPT = {"id", "path", "files", "reports", "commit", "head_commit", "fingerprint", "digest", "masks", "hits", "probe"}
# Prose and output. Elsewhere, as in a test's name, a secret that is a plain word is left alone.
_FREE_TEXT = {"output", "text", "problem", "trouble", "message", "detail", "details", "reason", "note", "error"}


def masked(value: T, secrets: SecretValues) -> T:
    """Return `value`, a tree of dataclasses and containers, with no secret in its texts."""
    # Searching it as one string of bytes is far quicker than a walk, and nearly always finds nothing.
    if not secrets or not secrets.may_occur_in(pickle.dumps(value)):
        return value
    result: T = _walk(value, secrets.distinctive, secrets, secrets.distinctive)
    return result


def _walk(value: Any, here: SecretValues, in_text: SecretValues, elsewhere: SecretValues) -> Any:
    def field(name: str) -> Any:
        own = getattr(value, name)
        return own if name in _KEPT else _walk(own, in_text if name in _FREE_TEXT else elsewhere, in_text, elsewhere)

    if isinstance(value, str):
        return here.mask(value)
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        return dataclasses.replace(
            value, **{each.name: field(each.name) for each in dataclasses.fields(value) if each.init}
        )
    if hasattr(value, "_fields"):
        return value._make(map(field, value._fields))
    if isinstance(value, list | tuple):
        return type(value)(_walk(item, here, in_text, elsewhere) for item in value)
    if isinstance(value, dict):
        return {key: _walk(item, here, in_text, elsewhere) for key, item in value.items()}
    return value
