"""The rule about tests that were edited under a runner that gives only an exit code."""

import posixpath
import re

from baseline_gate.model.diff import FileChange
from baseline_gate.model.report import Item
from baseline_gate.model.words import count
from baseline_gate.rules.facts import Facts
from baseline_gate.rules.missing_evidence import evidence_missing
from baseline_gate.rules.rule import Findings
from baseline_gate.source.paths import holds_tests, is_code, is_test, language_of, matcher

_WORD = re.compile(r"[\w-]+")


@evidence_missing.also
def edited_tests_unseen(facts: Facts) -> Findings:
    blind = [
        pair.name
        for pair in facts.pairs
        if pair.head.kind == "tests"
        and pair.head.status == "pass"
        and pair.head.cases is None
        and not pair.head.carried
    ]
    if not (blind and facts.diff):
        return
    edited = [change for change in facts.diff.changes if facts.is_inside(change.name) and _edits_tests(change)]
    reported = _reported_words(facts)
    if reported:  # another check reports test by test, and may be the one that runs the file
        edited = [change for change in edited if holds_tests(change.name) and _name_in_reports(change) not in reported]
    for name in blind:
        globs = facts.head_config.checks[name].paths
        own = [change for change in edited if not globs or matcher(globs, facts.folder)(change.name)]
        if own:
            yield evidence_missing.finding(
                name,
                f"`{name}` gives only an exit code, so a test that was removed or skipped in "
                f"{count(len(own), 'changed file')} goes unseen",
                [Item(change.name, change.name, at_base=change.new is None) for change in own],
                advice="Read these changes. To have them judged, add the runner's per-test report to `reports`.",
            )


def _edits_tests(change: FileChange) -> bool:
    """Whether the change edits or deletes tests that the base had."""
    if change.old is None or not is_code(change.old) or (change.new and not change.hunks):
        return False
    if is_test(change.old):
        return True
    language = language_of(change.old)
    removed = (line for hunk in change.hunks for line in hunk.removed)
    return language.has_inline_tests and any(re.search(language.assertions, line) for line in removed)


def _reported_words(facts: Facts) -> set[str]:
    """The words in the names of the suites and files that any check reports, on either side."""
    sides = [cases for _, tests in facts.test_checks() for cases in (tests.old, tests.new)]
    return {word for cases in sides for name in {*cases.suites, *cases.files} for word in _WORD.findall(name)}


def _name_in_reports(change: FileChange) -> str:
    """The word by which a report would name a test file: its own name, or its package's."""
    folder, name = posixpath.split(change.name)
    return posixpath.basename(folder) if language_of(name).package_test_suffix else name.partition(".")[0]
