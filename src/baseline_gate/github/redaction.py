"""Keeps credentials out of whatever leaves the step."""

import base64
from collections.abc import Iterable

MASK = "***"
SHORTEST = 8  # anything shorter is no credential, and masking it would garble ordinary text


def git_credential(token: str) -> str:
    return base64.b64encode(f"x-access-token:{token}".encode()).decode()


class Secrets:
    """Finds and masks tokens, also in the form that a checkout leaves in git's configuration."""

    def __init__(self, tokens: Iterable[str]) -> None:
        self._forms = [form for token in tokens if len(token) >= SHORTEST for form in (token, git_credential(token))]

    def occur_in(self, text: str) -> bool:
        return any(form in text for form in self._forms)

    def redact(self, text: str) -> str:
        for form in self._forms:
            text = text.replace(form, MASK)
        return text

    def redact_bytes(self, data: bytes) -> bytes:
        for form in self._forms:
            data = data.replace(form.encode(), MASK.encode())
        return data
