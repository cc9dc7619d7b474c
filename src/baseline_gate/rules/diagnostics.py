"""Rules about what linters and type checkers report."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from baseline_gate.model.diagnostics import Diagnostic
from baseline_gate.model.report import Finding, Item
from baseline_gate.model.words import count
from baseline_gate.pairing.comparison import CheckPair
from baseline_gate.pairing.diagnostics import DiagnosticPairs, masked
from baseline_gate.rules.facts import Conclusions, Facts, finding

_PREFIXES = {"types": "type ", "lint": "lint "}


def error_introduced(facts: Facts) -> Conclusions:
    for pair, found in _compared(facts):
        errors = [d for d in found.new if pair.head.level(d) == "error"]
        yield from _new(facts, "error-introduced", pair, errors, "error")


def warning_introduced(facts: Facts) -> Conclusions:
    for pair, found in _compared(facts):
        lesser = [d for d in found.new if pair.head.level(d) != "error"]
        yield from _new(facts, "warning-introduced", pair, lesser, "warning")


def error_outstanding(facts: Facts) -> Conclusions:
    for pair, found in _compared(facts):
        if items := [
            _item(d, before="error", after="error") for d in found.outstanding if pair.head.level(d) == "error"
        ]:
            message = f"{count(len(items), _noun(pair, 'error'))} that the base has too"
            yield _finding(facts, "error-outstanding", pair, message, items)


def diagnostic_fixed(facts: Facts) -> Conclusions:
    for pair, found in _compared(facts):
        if pair.base and pair.head.complete and found.fixed:
            items = [_item(d, before=pair.base.level(d), at_base=True) for d in found.fixed]
            message = f"{count(len(items), _noun(pair, 'diagnostic'))} fixed"
            yield _finding(facts, "diagnostic-fixed", pair, message, items)


def _compared(facts: Facts) -> Iterator[tuple[CheckPair, DiagnosticPairs]]:
    return ((pair, pair.diagnostics) for pair in facts.pairs if pair.diagnostics)


def _new(facts: Facts, rule: str, pair: CheckPair, diagnostics: Iterable[Diagnostic], word: str) -> Conclusions:
    items = []
    for diagnostic in diagnostics:
        indirect = pair.diff and diagnostic.path and not pair.diff.change("new", diagnostic.path)
        note = "In a file that the change did not touch." if indirect else None
        items.append(replace(_item(diagnostic, after=pair.head.level(diagnostic)), note=note))
    if items:
        yield _finding(facts, rule, pair, count(len(items), f"new {_noun(pair, word)}"), items)


def _noun(pair: CheckPair, word: str) -> str:
    return _PREFIXES.get(pair.head.kind, "") + word


def _item(d: Diagnostic, before: str | None = None, after: str | None = None, at_base: bool = False) -> Item:
    return Item(d.code or "diagnostic", d.path or None, d.line or None, None, before, after, d.message, at_base=at_base)


def _finding(facts: Facts, rule: str, pair: CheckPair, message: str, items: list[Item]) -> Finding:
    items.sort(key=lambda item: (item.path or "", item.line or 0))
    # No line numbers, so that an acceptance survives a push that shifts them.
    identities = (f"{item.path} {item.name} {masked(item.detail or '')}" for item in items)
    return finding(rule, pair.name, message, items, identities=identities, reproduce=facts.command(pair.head.command))
