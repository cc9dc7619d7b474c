"""How a rule is declared, and how the rules of some modules are gathered into a rulebook."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from types import ModuleType
from typing import NamedTuple, Self

from baseline_gate.model.config import Policy
from baseline_gate.model.report import Finding, Item, finding_id
from baseline_gate.model.severity import Grade, Severity
from baseline_gate.rules.facts import Facts

Findings = Iterator[Finding | str]  # a string is a line for "Not verified"
Finder = Callable[[Facts], Findings]


@dataclass(frozen=True)
class Rule:
    """A rule's id, grade and text. As a decorator, it takes the function below it as its logic."""

    id: str
    severity: Severity
    rank: int  # of two findings with one severity, the lower rank leads the report
    meaning: str
    advice: str = ""
    acceptable: bool = True  # a person may accept its findings
    critical_if: Callable[[Policy], bool] | None = None  # a policy setting that raises its grade
    held_by_preset: bool = False  # it is critical under `preset = "agents"`
    breaks_branch: bool = False  # something does not work, so it fails a push run too
    neutral: bool = False  # it does not show the new measurement to be worse than the old one
    in_history: bool = False  # the branch's history records it, as it does every rule that is critical by default
    costly: bool = False  # it reads and parses files, so it runs only when its finding would be shown
    find: Finder | None = None  # None where no comparison of two commits can raise it

    def __call__(self, find: Finder) -> Self:
        return replace(self, find=find)

    def also(self, find: Finder) -> Self:
        """Declare a further source of this rule's findings, such as probes beside tests. It always runs."""
        return replace(self, find=find, costly=False)

    def severity_under(self, policy: Policy) -> Grade:
        """The grade that a policy gives this rule."""
        if self.id in policy.severity:
            return policy.severity[self.id]
        if self.held_by_preset and policy.preset:
            return "critical"
        if self.critical_if and self.critical_if(policy):
            return "critical"
        return self.severity

    def finding(
        self,
        check: str | None,
        message: str,
        items: Sequence[Item] = (),
        *,
        identities: Iterable[str] | None = None,
        severity: Severity | None = None,
        advice: str | None = None,
        reproduce: str | None = None,
        acceptable: bool | None = None,
    ) -> Finding:
        """Make a finding of this rule. Its id is a hash of `identities`, which default to the items' names."""
        if identities is None:
            identities = [item.name for item in items]
        return Finding(
            id=finding_id(self.id, check, identities),
            rule=self.id,
            severity=severity or self.severity,
            check=check,
            message=message,
            advice=self.advice if advice is None else advice,
            items=tuple(items),
            reproduce=reproduce,
            acceptable=self.acceptable if acceptable is None else acceptable,
        )


class Unverified(NamedTuple):
    """Decorates a function that has no findings, only lines for "Not verified"."""

    find: Finder


class Rulebook(NamedTuple):
    """Everything that judges a change."""

    rules: Mapping[str, Rule]  # by id, in order of rank
    declared: Sequence[Rule | Unverified]  # in running order, which is the order of "Not verified"

    @classmethod
    def of(cls, *modules: ModuleType) -> Self:
        """Gather what the modules declare, in the order in which it is written."""
        declared = [each for module in modules for each in _declared_in(module)]
        rules = sorted((each for each in declared if isinstance(each, Rule)), key=lambda rule: rule.rank)
        return cls({rule.id: rule for rule in rules}, declared)


def _declared_in(module: ModuleType) -> Iterator[Rule | Unverified]:
    for value in vars(module).values():
        if isinstance(value, Rule | Unverified):
            imported = value.find is not None and value.find.__module__ != module.__name__
            if not imported:
                yield value
