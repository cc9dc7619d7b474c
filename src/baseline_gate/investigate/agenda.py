"""Puts the questions in order, most decisive first, and says which were left open."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from baseline_gate.investigate.answers import Answers, reason
from baseline_gate.investigate.culprits import find_culprits
from baseline_gate.investigate.edits import Edits
from baseline_gate.investigate.inquiry import Inquiry
from baseline_gate.investigate.lab import Lab, OutOfTime
from baseline_gate.investigate.proof import find_proofs, maybe_proofs
from baseline_gate.investigate.renames import Renames
from baseline_gate.investigate.retrial import Suspect, retry, suspects_of, try_on_base
from baseline_gate.investigate.rewritten import find_rewritten, maybe_rewritten
from baseline_gate.investigate.selectors import rerun_command
from baseline_gate.investigate.split import Split
from baseline_gate.investigate.suite import Suite
from baseline_gate.model.errors import GateError
from baseline_gate.model.evidence import Evidence
from baseline_gate.pairing.comparison import CheckPair

_READABLE = 2000  # characters of a command that someone is to paste
_FLAKY = "whether the failing tests are flaky"
_BASE = "whether the failing tests fail on the base now"
_REWRITTEN = "whether the edited tests' base versions still pass"
_CULPRITS = "which files cause the failures"
_PROOF = "whether the added or edited tests fail without this change"


class Question(NamedTuple):
    suite: Suite
    words: str
    ask: Callable[[Answers], None]


def conduct(inquiry: Inquiry) -> Evidence:
    answers = Answers()
    left_open: dict[tuple[str, str], list[str]] = defaultdict(list)
    with Lab(inquiry) as lab:
        suites = [(pair, Suite(lab, pair.name, pair.tests)) for pair in inquiry.suites if pair.tests]
        suspects = {suite.name: suspects_of(suite) for _, suite in suites}
        for question in _questions(inquiry, [(pair, suite) for pair, suite in suites if pair.head.complete], suspects):
            if obstacle := _put(inquiry, question, answers):
                left_open[question.suite.name, obstacle].append(question.words)
                answers.proofs_complete &= question.words != _PROOF
    gaps = [f"In `{name}`, it is not known {'; '.join(words)}: {why}." for (name, why), words in left_open.items()]
    return Evidence(
        retrials=answers.retrials,
        reproduce={s.name: command for _, s in suites if (command := _reproduce(s, suspects[s.name], answers))},
        rewritten=answers.rewritten,
        proofs=answers.proofs,
        proofs_complete=answers.proofs_complete,
        unverified=(*answers.unverified, *gaps),
    )


def _questions(
    inquiry: Inquiry, suites: Sequence[tuple[CheckPair, Suite]], suspects: dict[str, list[Suspect]]
) -> Iterator[Question]:
    """Lazy, since an answer may settle later questions."""

    def real(suite: Suite) -> list[Suspect]:
        return [suspect for suspect in suspects[suite.name] if not suspect.flaky and suspect.separable]

    for _, suite in suites:
        if suspects[suite.name]:
            yield Question(suite, _FLAKY, partial(retry, suite, suspects[suite.name]))
    base, diff = inquiry.base, inquiry.diff
    if inquiry.branch_run or base is None or diff is None:
        return
    compared = [suite for pair, suite in suites if pair.base and pair.base.cases is not None]
    for suite in compared:
        if any(suspect.partner for suspect in real(suite)):
            yield Question(suite, _BASE, partial(try_on_base, suite, base, real(suite)))
    split = Split.of(diff)
    renames = Renames(diff, split.code if split.tests else ())
    edited = [Edits(suite, base, split, renames) for suite in compared if split.code and split.tests]
    for edits in edited:
        if rows := maybe_rewritten(edits):
            yield Question(edits.suite, _REWRITTEN, partial(find_rewritten, edits, rows))
    yield from (Question(s, _CULPRITS, partial(find_culprits, s, base, diff, real(s))) for s in compared if real(s))
    for edits in edited:
        if added := maybe_proofs(edits):
            yield Question(edits.suite, _PROOF, partial(find_proofs, edits, added))


def _put(inquiry: Inquiry, question: Question, answers: Answers) -> str | None:
    """Returns what kept the question from an answer. The reports' own verdict stands whatever goes wrong here."""
    if not question.suite.check.rerun:
        return "the check has no `rerun` command"
    if not inquiry.seconds:
        return "`investigate-seconds` is 0"
    try:
        with inquiry.head.repo.host.log.running(f"{question.suite.name}: finding out {question.words}"):
            question.ask(answers)
    except OutOfTime:
        return f"the time budget ran out (`investigate-seconds` is {inquiry.seconds:g})"
    except (GateError, OSError) as error:
        return reason(str(error))
    return None


def _reproduce(suite: Suite, suspects: Sequence[Suspect], answers: Answers) -> str | None:
    """None where only the whole suite's command will do."""
    real = [s for s in suspects if (found := answers.retrials.get(s.key)) is None or found.verdict == "real"]
    if any(suspect.together and not all(seen.failed for seen in suspect.alone) for suspect in real):
        return None
    tests, folder = [suspect.test for suspect in real], suite.lab.inquiry.head.repo.prefix
    commands = (rerun_command(suite.check, tests, folder, wide=wide) for wide in (False, True))
    return next((command for command in commands if command and len(command) <= _READABLE), None)
