"""The comment and the job summary."""

import re
from dataclasses import dataclass, replace
from typing import NamedTuple
from urllib.parse import quote

from jinja2 import Template

from baseline_gate.formats.report_file import public_report
from baseline_gate.formats.wire import report as wire
from baseline_gate.model.report import Finding, Item, Report
from baseline_gate.model.severity import SEVERITIES
from baseline_gate.model.words import clipped
from baseline_gate.render import items, table
from baseline_gate.render.environment import environment
from baseline_gate.render.headline import provenance, reason, verdict
from baseline_gate.render.text import code, escape

_COMMIT = re.compile(r"[0-9a-f]{7,64}")
_RULE_ID = re.compile(r"[a-z]+(?:-[a-z]+)+")  # a fork wrote its own report, so only an id's shape goes into a link


@dataclass(frozen=True, kw_only=True)
class Context:
    """Where the text will stand, and what it may link to."""

    repository_url: str | None = None
    details_url: str | None = None
    docs_url: str | None = None
    name: str = "baseline-gate"
    can_accept: bool = False  # there is a pull request to comment on
    template: str | None = None  # the text of the user's own
    full: bool = False  # for the job summary, which has more room


class _Limits(NamedTuple):
    """How much of a report is shown."""

    critical: int  # items per critical finding
    other: int  # items per other finding
    lines: int  # of a failure's own words
    findings: int = 100
    command: int = 10_000  # characters


# The first that fits is used, so the worst findings lose their items last.
_COMMENT_LIMITS = (
    _Limits(critical=50, other=25, lines=6),
    _Limits(critical=20, other=10, lines=4),
    _Limits(critical=10, other=3, lines=2),
    _Limits(critical=3, other=0, lines=1),
    _Limits(critical=0, other=0, lines=0, command=2000),
    _Limits(critical=0, other=0, lines=0, findings=5, command=300),
)
_SUMMARY_LIMITS = (
    _Limits(critical=1000, other=500, lines=12),
    _Limits(critical=300, other=100, lines=6),
    *_COMMENT_LIMITS,
)
_SURVIVORS = 3  # in a comment; a longer list is not read
_SHORT_COMMAND = 100  # characters; a block has a button that copies it
_OPEN = {"critical": 5, "warning": 3}  # items shown before the fold


@dataclass(frozen=True)
class ItemView:
    """An item as templates see it. Its field names are public."""

    name: str
    place: str
    url: str | None
    movement: str
    words: str  # one line of the tool's own
    excerpt: str  # or several
    note: str
    culprits: tuple[str, ...]
    diff: str = ""  # of a mutant


@dataclass(frozen=True)
class FindingView:
    """A finding as templates see it. Its field names are public."""

    finding: wire.Finding
    rule_url: str | None
    open: list[ItemView]
    folded: list[ItemView]
    cut: int  # items that are not shown at all

    @property
    def has_short_command(self) -> bool:
        """Whether a code span, which has one line and no run of spaces, shows the `reproduce` command as it is."""
        command = self.finding.reproduce or ""
        return 0 < len(command) <= _SHORT_COMMAND and command in code(command)


def render_markdown(report: Report, context: Context | None = None, limit: int = 60_000) -> str:
    """Render a report in at most `limit` bytes of UTF-8. Totals are always true, however many items had to go."""
    context = context or Context()
    try:
        return _fitted(report, context, limit)
    except Exception as error:
        if context.template is None:
            raise
        # Whatever a user's template does wrong, the verdict still has to arrive.
        note = f"The comment template failed ({type(error).__name__}: {error}), so the standard one is used."
        return _fitted(replace(report, unverified=(*report.unverified, note)), replace(context, template=None), limit)


def _fitted(report: Report, context: Context, most_bytes: int) -> str:
    """Render under ever tighter limits until the text fits. The last resort is the headline alone."""
    template = _template(report, context)
    public = public_report(report if context.template else _without_items(report))
    for limits in _SUMMARY_LIMITS if context.full else _COMMENT_LIMITS:
        text = template.render(report=public, context=context, **_variables(report, public, context, limits))
        text = re.sub(r"\n{3,}", "\n\n", text).strip() + "\n"
        if len(text.encode()) <= most_bytes:
            return text
    return escape(f"{verdict(report)}: {reason(report)}").encode()[:most_bytes].decode(errors="ignore")


def _without_items(report: Report) -> Report:
    """The standard template shows items only through their views, so thousands of them need no copying."""
    return replace(report, findings=tuple(replace(found, items=()) for found in report.findings))


def _template(report: Report, context: Context) -> Template:
    if context.template is None:
        return environment().get_template("comment.md.j2")
    if not context.template.strip():
        raise LookupError(f"{report.comment_template} is empty or is not on the base commit")
    return environment().from_string(context.template)


def _variables(report: Report, public: wire.Report, context: Context, limits: _Limits) -> dict[str, object]:
    """Work out what a template gets beside `report` and `context`. Users' templates rely on these names."""
    rows = table.rows(report)[: limits.findings]
    findings = zip(report.findings[: limits.findings], public.findings, strict=False)
    views = [_finding(report, context, limits, found, shown) for found, shown in findings]
    base = report.baseline.commit if report.baseline else None
    return {
        "verdict": verdict(report),
        "reason": reason(report),
        "rows": rows,
        "has_trend": any(row.trend for row in rows),
        "findings": {each: [view for view in views if view.finding.severity == each] for each in SEVERITIES},
        "findings_cut": len(report.findings) - len(views),
        "accept_ids": _accept_ids(report) if context.can_accept else "",
        "unverified": [clipped(line, 500) for line in report.unverified[: limits.findings]],
        "notes": [clipped(line, 500) for line in report.baseline_notes[: limits.findings]],
        "base": (base or "")[:7],
        "base_url": _commit_url(context, "commit", base),
        "origin": provenance(report),
        "head": (report.head_commit or report.current.commit or "")[:7],
        "most_rows": None if context.full and limits.other else limits.other,
    }


def _accept_ids(report: Report) -> str:
    """List the ids whose acceptance would let a held change through, if accepting can."""
    if not report.awaits_acceptance or not all(found.acceptable for found in report.unaccepted):
        return ""
    return " ".join(found.id for found in report.unaccepted if found.id.isalnum())


def _finding(report: Report, context: Context, limits: _Limits, found: Finding, public: wire.Finding) -> FindingView:
    most = limits.critical if found.severity == "critical" else limits.other
    lines = limits.lines if found.severity in _OPEN else min(limits.lines, 1)
    if items.is_about_a_command(found):
        lines *= 2
    if items.is_about_mutants(found) and not context.full:
        most = min(most, _SURVIVORS)
    listed = () if found.rule == "baseline-missing" else items.folded(found.items)  # its items are the table's rows
    views = [_item(report, context, found, item, lines) for item in listed[:most]]
    cut = len(listed) - len(views)
    views = [view for view in views if view.name or view.place or view.words or view.excerpt or view.note]
    shown = 0 if found.accepted else _OPEN.get(found.severity, 0)
    if shown and len(views) == shown + 1:  # a fold takes a line too
        shown += 1
    reproduce = found.reproduce if len(found.reproduce or "") <= limits.command else None  # part of one is of no use
    short = replace(public, message=clipped(found.message, 1000), reproduce=reproduce)
    return FindingView(short, _rule_url(context, found.rule), views[:shown], views[shown:], cut)


def _item(report: Report, context: Context, found: Finding, item: Item, lines: int) -> ItemView:
    excerpt = items.excerpt(found, item, lines)
    diff = items.diff(found, item)
    several = "\n" in excerpt and lines > 1
    return ItemView(
        name=items.label(found, item),
        place=clipped(items.place(item), 300),
        url=_item_url(report, context, item),
        movement="" if diff else items.movement(item),
        words="" if several else excerpt.partition("\n")[0],
        excerpt=excerpt if several else "",
        note=clipped(item.note or "", 500),
        culprits=item.culprits[:10],
        diff=diff,
    )


def _rule_url(context: Context, rule: str) -> str | None:
    if not (context.docs_url and _RULE_ID.fullmatch(rule)):
        return None
    return f"{context.docs_url.rstrip('/')}/rules.md#{rule}"


def _item_url(report: Report, context: Context, item: Item) -> str | None:
    """Link to an item's lines, if its file lies in the repository."""
    commit = report.baseline.commit if item.at_base and report.baseline else report.current.commit
    root = _commit_url(context, "blob", commit)
    if not (root and item.path) or item.path.startswith(("/", "../")):
        return None
    url = f"{root}/{quote(item.path, errors='replace')}"
    anchor = "-".join(f"L{line}" for line in (item.line, item.end_line) if line)
    return f"{url}#{anchor}" if anchor else url


def _commit_url(context: Context, page: str, commit: str | None) -> str | None:
    if not (context.repository_url and commit and _COMMIT.fullmatch(commit)):
        return None
    return f"{context.repository_url}/{page}/{commit}"
