"""The comment and the job summary."""

import re
from dataclasses import dataclass, replace
from urllib.parse import quote

from baseline_gate.model.report import Finding, Item, Report
from baseline_gate.model.severity import SEVERITIES
from baseline_gate.model.words import clipped
from baseline_gate.render import items, table
from baseline_gate.render.environment import environment
from baseline_gate.render.headline import provenance, reason, verdict
from baseline_gate.render.text import escape

_COMMIT = re.compile(r"[0-9a-f]{7,64}")
_RULE_ID = re.compile(r"[a-z]+(?:-[a-z]+)+")  # a fork wrote its own report, so only an id's shape goes into a link


@dataclass(frozen=True, kw_only=True)
class Context:
    repository_url: str | None = None
    details_url: str | None = None
    docs_url: str | None = None
    name: str = "baseline-gate"
    can_accept: bool = False  # there is a pull request to comment on
    template: str | None = None  # the text of the user's own
    full: bool = False  # for the job summary, which has more room


@dataclass(frozen=True)
class _Room:
    blocking: int  # items per critical finding
    other: int  # items per other finding
    lines: int  # of a failure's own words
    findings: int = 100


# The first that fits is used, so the worst findings lose their items last.
_ROOMS = (_Room(50, 25, 6), _Room(20, 10, 4), _Room(10, 3, 2), _Room(3, 0, 1), _Room(0, 0, 0), _Room(0, 0, 0, 5))
_FULL_ROOMS = (_Room(1000, 500, 12), _Room(300, 100, 6))
_OPEN = {"critical": 5, "warning": 3}  # items shown before the fold


@dataclass(frozen=True)
class ItemView:
    name: str
    place: str
    url: str | None
    movement: str
    words: str  # one line of the tool's own
    excerpt: str  # or several
    note: str
    culprits: tuple[str, ...]


@dataclass(frozen=True)
class FindingView:
    finding: Finding
    rule_url: str | None
    open: list[ItemView]
    folded: list[ItemView]
    cut: int


def render_markdown(report: Report, context: Context | None = None, limit: int = 60_000) -> str:
    """At most `limit` bytes of UTF-8. Totals are always true, however many items had to go."""
    context = context or Context()
    text = ""
    for room in (*_FULL_ROOMS, *_ROOMS) if context.full else _ROOMS:
        try:
            text = _render(report, context, room)
        except Exception as error:
            if context.template is None:
                raise
            # Whatever a user's template does wrong, the verdict still has to arrive.
            note = f"The comment template failed ({type(error).__name__}: {error}), so the standard one is used."
            return render_markdown(
                replace(report, unverified=(*report.unverified, note)), replace(context, template=None), limit
            )
        if len(text.encode()) <= limit:
            return text
    return escape(f"{verdict(report)}: {reason(report)}").encode()[:limit].decode(errors="ignore")


def _render(report: Report, context: Context, room: _Room) -> str:
    jinja = environment()
    if context.template is not None and not context.template.strip():
        raise LookupError(f"{report.comment_template} is empty or is not on the base commit")
    template = jinja.get_template("comment.md.j2") if context.template is None else jinja.from_string(context.template)
    rows = table.rows(report)[: room.findings]
    views = [_finding(report, context, room, found) for found in report.findings[: room.findings]]
    blockers = [found for found in report.blocking if not found.accepted]
    can_accept = context.can_accept and report.result == "fail" and all(found.acceptable for found in blockers)
    base = report.baseline.commit if report.baseline else None
    text = template.render(
        report=report,
        context=context,
        verdict=verdict(report),
        reason=reason(report),
        rows=rows,
        has_trend=any(row.trend for row in rows),
        findings={severity: [view for view in views if view.finding.severity == severity] for severity in SEVERITIES},
        findings_cut=len(report.findings) - len(views),
        accept_ids=" ".join(found.id for found in blockers if found.id.isalnum()) if can_accept else "",
        unverified=[clipped(line, 500) for line in report.unverified[: room.findings]],
        notes=[clipped(line, 500) for line in report.baseline_notes[: room.findings]],
        base=(base or "")[:7],
        base_url=_url(context, "commit", base),
        origin=provenance(report),
        head=(report.head_commit or report.current.commit or "")[:7],
        most_rows=None if context.full and room.other else room.other,
    )
    return re.sub(r"\n{3,}", "\n\n", text).strip() + "\n"


def _finding(report: Report, context: Context, room: _Room, found: Finding) -> FindingView:
    most = room.blocking if found.severity == "critical" else room.other
    lines = room.lines if found.severity in _OPEN else min(room.lines, 1)
    if found.rule.startswith("check-"):
        lines *= 2
    listed = () if found.rule == "baseline-missing" else found.items  # its items are the table's rows
    views = [_item(report, context, found, item, lines) for item in listed[:most]]
    cut = len(listed) - len(views)
    views = [view for view in views if view.name or view.place or view.words or view.excerpt or view.note]
    shown = 0 if found.accepted else _OPEN.get(found.severity, 0)
    if shown and len(views) == shown + 1:  # a fold takes a line too
        shown += 1
    rule_url = (
        f"{context.docs_url.rstrip('/')}/rules.md#{found.rule}"
        if context.docs_url and _RULE_ID.fullmatch(found.rule)
        else None
    )
    short = replace(
        found, message=clipped(found.message, 1000), reproduce=found.reproduce and clipped(found.reproduce, 1000)
    )
    return FindingView(short, rule_url, views[:shown], views[shown:], cut)


def _item(report: Report, context: Context, found: Finding, item: Item, lines: int) -> ItemView:
    commit = report.baseline.commit if item.at_base and report.baseline else report.current.commit
    url = _url(context, "blob", commit)
    if url and item.path and not item.path.startswith(("/", "../")):
        anchor = "-".join(f"L{line}" for line in (item.line, item.end_line) if line)
        url = f"{url}/{quote(item.path, errors='replace')}{'#' * bool(anchor)}{anchor}"
    else:
        url = None
    excerpt = items.excerpt(found, item, lines)
    several = "\n" in excerpt and lines > 1
    return ItemView(
        name=items.label(found, item),
        place=clipped(items.place(item), 300),
        url=url,
        movement=items.movement(item),
        words="" if several else excerpt.partition("\n")[0],
        excerpt=excerpt if several else "",
        note=clipped(item.note or "", 500),
        culprits=item.culprits[:10],
    )


def _url(context: Context, kind: str, commit: str | None) -> str | None:
    known = context.repository_url and commit and _COMMIT.fullmatch(commit)
    return f"{context.repository_url}/{kind}/{commit}" if known else None
