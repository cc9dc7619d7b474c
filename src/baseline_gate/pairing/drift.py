"""What differs between two measurements of one commit, and what a diff leaves unexplained."""

from itertools import zip_longest

from baseline_gate.model.cases import Cases, Outcome
from baseline_gate.model.coverage import Coverage, FileCoverage, bitmap, branch_ratio, line_ratio
from baseline_gate.model.diff import Diff
from baseline_gate.model.report import Item
from baseline_gate.model.snapshot import CheckResult
from baseline_gate.model.words import count, listed
from baseline_gate.pairing.cases import pair_cases
from baseline_gate.pairing.diagnostics import pair_diagnostics


def differences(earlier: CheckResult, now: CheckResult) -> list[Item]:
    """One item for each kind of difference. Empty if the second measurement bears the first out."""
    if not now.complete or now.failed_outright != earlier.failed_outright:
        return [Item(now.name, before=earlier.status, after=now.status, detail=now.problem or now.output or None)]
    tests = _tests(earlier.cases or Cases(), now.cases or Cases())
    return [*tests, *_diagnostics(earlier, now), *_coverage(earlier, now)]


def loses_untouched_lines(old: Coverage, new: Coverage, diff: Diff | None) -> bool:
    """Whether some file has lost more coverage than the lines that the change wrote account for."""
    if diff is None or any(path not in new and not diff.change("old", path) for path in old):
        return True
    for path, after in new.items():
        change = diff.change("new", path)
        before = old.get(change.old if change and change.old else path, FileCoverage())
        written = bitmap(change.added_lines()) if change else 0
        if _missed(after, besides=written) > _missed(before):
            return True
    return False


def _missed(file: FileCoverage, besides: int = 0) -> int:
    """The number of lines and branches that did not run, outside the lines `besides`."""
    planes = [(file.lines, file.covered), *zip_longest(file.branches, file.taken, fillvalue=0)]
    return sum((present & ~ran & ~besides).bit_count() for present, ran in planes)


def _tests(old: Cases, new: Cases) -> list[Item]:
    pairs = pair_cases(old, new, None)
    paired = set(pairs.partners)
    groups = {
        "gone": [old.id(row) for row in range(len(old)) if row not in paired],
        "new": [new.id(row) for row in pairs.added()],
    }
    for outcome in Outcome:
        changed = [row for row in new.rows(outcome) if pairs.before(row) not in (None, outcome)]
        groups[outcome.word] = [new.id(row) for row in changed]
    return [Item(count(len(ids), "test"), after=how, detail=listed(ids, 10)) for how, ids in groups.items() if ids]


def _diagnostics(earlier: CheckResult, now: CheckResult) -> list[Item]:
    pairs = pair_diagnostics(earlier.diagnostics or [], now.diagnostics or [], None)
    items = []
    for how, found in (("new", pairs.new), ("gone", pairs.fixed)):
        if found:
            kinds = list(dict.fromkeys(each.code or each.message for each in found))
            items.append(Item(count(len(found), "diagnostic"), after=how, detail=listed(kinds, 10)))
    return items


def _coverage(earlier: CheckResult, now: CheckResult) -> list[Item]:
    items = []
    for name, ratio in (("line coverage", line_ratio), ("branch coverage", branch_ratio)):
        before, after = (ratio((result.coverage or {}).values()) for result in (earlier, now))
        if before != after:
            was, has = (None if each.percent is None else f"{each.percent:.1f}%" for each in (before, after))
            items.append(Item(name, before=was, after=has))
    return items
