"""Keeps credentials out of whatever leaves the step."""

import base64
from collections.abc import Iterable

from baseline_gate.model.secrets import MASK, SecretValues

SHORTEST = 8  # anything shorter is no credential, and masking it would garble ordinary text


def git_credential(token: str) -> str:
    return base64.b64encode(f"x-access-token:{token}".encode()).decode()


class Secrets:
    """Finds and masks tokens, also in the form that a checkout leaves in git's configuration."""

    def __init__(self, tokens: Iterable[str], others: SecretValues | None = None) -> None:
        """`others` are the project's own secrets. They are masked too, but commands may have them."""
        self._others = others or SecretValues()
        self._forms = [form for token in tokens if len(token) >= SHORTEST for form in (token, git_credential(token))]

    def occur_in(self, text: str) -> bool:
        return any(form in text for form in self._forms)

    def redact(self, text: str) -> str:
        return self._others.mask(self.redact_whole(text))

    def redact_whole(self, text: str) -> str:
        """Mask only whole secrets, in a text whose end is still to come."""
        for form in self._forms:
            text = text.replace(form, MASK)
        return self._others.mask_whole(text)

    def redact_bytes(self, data: bytes) -> bytes:
        """Masks tokens and long keys in a file. Its results are masked already, but a command may hold one."""
        keys = [form for form in self._others.forms if len(form) >= 2 * SHORTEST and not form.isdigit()]
        for form in (*self._forms, *keys):
            data = data.replace(form.encode(errors="replace"), MASK.encode())
        return data
