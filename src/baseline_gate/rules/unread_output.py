"""Rules about lines of a linter's output that look like diagnostics and are in no known format."""

from collections.abc import Sequence

from baseline_gate.model.diagnostics import Diagnostic
from baseline_gate.model.report import Item
from baseline_gate.model.snapshot import READER
from baseline_gate.model.words import count
from baseline_gate.pairing.comparison import CheckPair
from baseline_gate.pairing.diagnostics import is_on_changed_line, masked, pair_diagnostics
from baseline_gate.rules.checks import check_errored
from baseline_gate.rules.facts import Facts
from baseline_gate.rules.missing_evidence import changes_code, evidence_missing
from baseline_gate.rules.rule import Findings

_ADVICE = "Read these lines. To have them judged, run that tool in a check of its own, in a format that the gate reads."


@evidence_missing.also
def unread_lines(facts: Facts) -> Findings:
    for pair in facts.pairs:
        head = pair.head
        if head.carried or not (head.complete and head.unread):
            continue
        lines = count(len(head.unread), "line that looks like a diagnostic", "lines that look like diagnostics")
        yield f"`{pair.name}` printed {lines} in no known format, as for `{head.unread[0].path}`."
        new = _new_lines(pair)
        if not (new and (changes_code(facts) or any(_is_touched(pair, line) for line in new))):
            continue
        # Old debt would fail the command anyway, and so hide a new problem that only these lines tell of.
        is_unexplained = head.exit_code and any(line.level != "warning" and _is_touched(pair, line) for line in new)
        rule = check_errored if is_unexplained else evidence_missing
        verb = f"exited {head.exit_code} with" if is_unexplained else "printed"
        yield rule.finding(
            pair.name,
            f"`{pair.name}` {verb} {count(len(new), 'new line')} that the gate could not read",
            [Item(line.path, line.path, line.line or None, detail=line.message) for line in new],
            identities=(f"{line.path} {masked(line.message)}" for line in new),
            advice=_ADVICE,
            reproduce=facts.command(head.command),
            acceptable=True,
        )


def _new_lines(pair: CheckPair) -> Sequence[Diagnostic]:
    base = pair.base
    if base is None:
        return ()
    new = pair_diagnostics(base.unread, pair.head.unread, pair.diff).new
    if base.reader < READER or base.is_partial:  # the base's lines were not kept, or not all printed
        return [line for line in new if is_on_changed_line(line, pair.diff)]
    return new


def _is_touched(pair: CheckPair, line: Diagnostic) -> bool:
    return bool(pair.diff and pair.diff.change("new", line.path))
