"""Finds the secrets in an environment, and masks them in text."""

import html
import json
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Self
from urllib.parse import quote

MASK = "***"

_NAME = re.compile(
    r"(?:^|_)(?:KEYS?|PASS|PWD|PAT|AUTH|CREDENTIALS?)(?:_|\d|$)"
    r"|(?:TOKEN|SECRETS?|PASSWORD|PASSWD|PASSPHRASE|(?:API|ACCESS|SECRET|PRIVATE)KEY)(?:_|\d|$)"
)
# These say where a secret is, or how it is used.
_NOT_A_SECRET = re.compile(
    r"PWD|GIT_CONFIG_KEY_\d+|.*_(?:FILE|PATH|DIR|SOCK|NAME|USER|USERNAME|TYPE|MODE|METHOD|HEADER_NAME)"
)
# A cache key is often one of these, and a report needs them.
_PUBLIC = ("GITHUB_SHA", "GITHUB_REF", "GITHUB_REF_NAME", "GITHUB_HEAD_REF", "GITHUB_REPOSITORY", "GITHUB_RUN_ID")
_SHORTEST_PART = 8  # of a secret that was cut short
_CUT = ("…", "...", "\n")


@dataclass(frozen=True)
class SecretValues:
    """Values that must not be shown, each in the forms that programs print it in."""

    forms: tuple[str, ...] = ()  # longest first

    @classmethod
    def of(cls, env: Mapping[str, str]) -> Self:
        """Take the values of the variables that are named like keys, tokens or passwords."""
        public = {env.get(name) for name in _PUBLIC}
        values = [value for name, value in env.items() if _is_secret_name(name) and value not in public]
        parts = {part.strip() for value in values for part in (value, *re.split(r"[\n,]", value))}
        forms = {form for part in parts if _can_be_secret(part) for form in _spellings(part)}
        return cls(tuple(sorted(forms, key=lambda form: (-len(form), form))))

    def __bool__(self) -> bool:
        return bool(self.forms)

    @property
    def distinctive(self) -> Self:
        """Those that are no plain word. A password such as `postgres` is also part of tests' names, which must stay."""
        return type(self)(tuple(form for form in self.forms if not re.fullmatch(r"[A-Za-z_. -]{0,15}", form)))

    def mask_whole(self, text: str) -> str:
        """Mask only whole secrets, in a text whose end is still to come."""
        for form in self.forms:
            text = text.replace(form, MASK)
        return text

    def mask(self, text: str) -> str:
        text = self.mask_whole(text)
        for form in self.forms:
            if len(form) > 2 * _SHORTEST_PART:
                text = _without_cut_parts(text, form)
        return text

    def may_occur_in(self, data: bytes) -> bool:
        """Whether `mask` could find anything in this UTF-8."""
        ends = {part for form in self.forms for part in (form[:_SHORTEST_PART], form[-_SHORTEST_PART:])}
        return any(part.encode(errors="surrogatepass") in data for part in ends)


def _is_secret_name(name: str) -> bool:
    words = re.sub(r"(?<=[a-z])(?=[A-Z])|-", "_", name).upper()
    return _NAME.search(words) is not None and not _NOT_A_SECRET.fullmatch(words)


def _can_be_secret(value: str) -> bool:
    """Whether masking it hides something, and would not just garble ordinary text or paths."""
    if re.fullmatch(r"(?:/[a-z0-9_.-]+){2,}/?", value):
        return False
    is_mixed = re.search(r"\d", value) is not None and re.search(r"[A-Za-z]", value) is not None
    return len(value) >= (6 if is_mixed else 8)


def _spellings(value: str) -> Iterable[str]:
    return (
        value,
        json.dumps(value)[1:-1],
        repr(value)[1:-1],
        quote(value, safe="", errors="replace"),
        html.escape(value),
    )


def _without_cut_parts(text: str, secret: str) -> str:
    """Mask the start or the end of a secret, where a tool or the gate cut the text in the middle of it."""
    if secret[:_SHORTEST_PART] in text:
        for length in range(len(secret) - 1, _SHORTEST_PART - 1, -1):
            start = secret[:length]
            for mark in _CUT:
                text = text.replace(start + mark, MASK + mark)
            if text.endswith(start):
                text = text.removesuffix(start) + MASK
    if secret[-_SHORTEST_PART:] in text:
        for length in range(len(secret) - 1, _SHORTEST_PART - 1, -1):
            end = secret[-length:]
            for mark in _CUT:
                text = text.replace(mark + end, mark + MASK)
            if text.startswith(end):
                text = MASK + text.removeprefix(end)
    return text
