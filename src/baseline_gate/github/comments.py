"""The gate's own comments: one for each marker, updated in place."""

from collections.abc import Sequence
from contextlib import suppress

from baseline_gate.github.api import Api
from baseline_gate.github.faults import ApiError
from baseline_gate.github.values import Comment, slug

ACTIONS_BOT = "github-actions[bot]"
LIMIT = 65_536  # bytes; GitHub counts more generously, but this always fits
_VERDICT, _REPLY = "<!-- baseline-gate verdict ", "<!-- baseline-gate reply "


def verdict_marker(name: str) -> str:
    return f"{_VERDICT}{slug(name)} -->"


def reply_marker(name: str, comment: int) -> str:
    return f"{_REPLY}{slug(name)} {comment} -->"


def marker_of(comment: Comment) -> str | None:
    """The comment's marker. Only its last line counts, so a quotation or a test's name cannot pass for one."""
    line = comment.body.rstrip().rpartition("\n")[2]
    return line if line.startswith((_VERDICT, _REPLY)) else None


def of_other_gates(comments: Sequence[Comment], name: str) -> list[Comment]:
    """The verdicts of gates that have another name."""
    marked = ((comment, marker_of(comment) or "") for comment in comments)
    return [comment for comment, marker in marked if marker.startswith(_VERDICT) and marker != verdict_marker(name)]


def room(marker: str) -> int:
    """The bytes that are left for the text of a comment with this marker."""
    return LIMIT - len(marker) - len("\n\n")


def write(api: Api, number: int, comments: Sequence[Comment], marker: str, text: str) -> None:
    """Updates the comment with this marker, or posts it. `comments` is a listing that the caller already has."""
    body = f"{text.rstrip()}\n\n{marker}"
    first_try = True

    def attempt() -> None:
        nonlocal first_try
        # A POST that failed may still have made the comment, so every further try looks first.
        listing = comments if first_try else api.comments(number)
        first_try = False
        own = _own(api, listing, marker)
        updated = bool(own) and _edit(api, number, own[0], body)
        if not updated:
            api.try_to_comment(number, body)
        for duplicate in own[1:]:  # two runs raced to write the first one
            with suppress(ApiError):
                api.delete_comment(number, duplicate.id)

    api.retries.run(attempt)


def _own(api: Api, comments: Sequence[Comment], marker: str) -> list[Comment]:
    """The gate's comments with this marker. Anyone can post a marker, so the author must match too."""
    marked = [comment for comment in comments if marker_of(comment) == marker]
    if not marked:
        return []
    authors = {comment.author for comment in marked}
    login = ACTIONS_BOT if ACTIONS_BOT in authors else api.login()
    return [comment for comment in marked if comment.author == login]


def _edit(api: Api, number: int, comment: Comment, body: str) -> bool:
    """Updates a comment, and returns whether it still existed."""
    try:
        api.edit_comment(number, comment.id, body)
    except ApiError as error:
        if error.status != 404:
            raise
        return False
    return True
