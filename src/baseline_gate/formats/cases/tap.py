"""The Test Anything Protocol, up to version 14."""

import re
from dataclasses import dataclass, field

from baseline_gate.formats.cases.wording import detail, problem
from baseline_gate.formats.limits import MAX_TAP_DEPTH
from baseline_gate.formats.report_text import ReportText
from baseline_gate.model.cases import NO_CONTEXT, Cases, Outcome
from baseline_gate.model.errors import ReportError
from baseline_gate.model.namesakes import Context
from baseline_gate.model.parsed import Parsed
from baseline_gate.model.words import count

_POINT = re.compile(r"(not )?ok(?: +(\d+))?(?: +-)?(?: +(?! *\t)(.*))?")
# A point may stand for one assertion. Its test is then named by the comment above it, and it has no dash.
_ASSERTION = re.compile(r"(?:not )?ok \d+ (?!- )")
_PLAN = re.compile(r"1\.\.(\d{1,9})\s*(?:#.*)?")
_DIRECTIVE = re.compile(r"(?:^|\s)#\s*(skip|todo|time=)\S*\s*(.*)", re.IGNORECASE)
_MESSAGE = re.compile(r"^(?:message|error): *(?:[|>][-+]?\n)?(.+)", re.MULTILINE)
_INDENT = 4
_MOST_NOTES = 60


@dataclass(slots=True)
class _Point:
    name: str
    outcome: Outcome
    notes: list[str]
    children: list["_Point"] = field(default_factory=list)
    context: Context = NO_CONTEXT


@dataclass(slots=True)
class _Block:
    """The points at one depth of subtests, and their plan."""

    points: list[_Point] = field(default_factory=list)
    planned: int | None = None
    plans: int = 0
    numbers: list[int] = field(default_factory=list)  # of the points that state theirs


class _Stream:
    """Follows the output line by line."""

    def __init__(self) -> None:
        self.cases = Cases()
        self.blocks = [_Block()]
        self.last: _Point | None = None  # the point that further lines describe
        self.yaml: int | None = None  # the indentation of the open YAML block
        self.bailed = False
        self.heading = NO_CONTEXT  # from the last comment that is not indented

    def take(self, line: str) -> None:
        text = line.strip()
        indent = len(line) - len(line.lstrip(" "))
        depth, uneven = divmod(indent, _INDENT)
        if self.yaml is not None and (indent >= self.yaml or not text):
            if text == "..." and indent == self.yaml:
                self.yaml = None
            else:
                self._note(text)
            return
        self.yaml = None
        if text == "---" and indent and self.last:
            self.yaml = indent
        elif text.lower().startswith("bail out!"):
            self.bailed = True
            self.cases.problems.append(problem("unfinished", "The run bailed out", text[len("bail out!") :]))
        elif not uneven and (point := _POINT.fullmatch(text)):
            context = self.heading if _ASSERTION.match(line) else NO_CONTEXT
            self._add(depth, _point(point, context), number=point[2])
        elif not uneven and (plan := _PLAN.fullmatch(text)):
            block = self._block(depth)
            block.planned = (block.planned or 0) + int(plan[1])  # streams that were joined have a plan each
            block.plans += 1
            self.last = None
        elif text == "}" and not uneven and depth < len(self.blocks) - 1 and self.blocks[depth].points:
            self._adopt(depth, self.blocks[depth].points[-1])  # a buffered subtest follows its own point
        elif text.startswith("# Subtest"):
            self.last = None
        else:
            comment = text.removeprefix("#").strip()
            if line.startswith("# "):
                self.heading = Context(group=comment)
            self._note(comment)

    def finish(self) -> Cases:
        top = self.blocks[0]
        if not self.bailed:
            self._check_plan(top, "The run")
            if top.planned is None or any(block.points for block in self.blocks[1:]):
                what = "The output ends without its plan, so the run may have stopped early"
                self.cases.problems.append(problem("unfinished", what))
        for block in self.blocks:
            self._emit(block.points, "")
        return self.cases

    def _block(self, depth: int) -> _Block:
        if depth > MAX_TAP_DEPTH:
            raise ReportError(f"subtests are nested more than {MAX_TAP_DEPTH} deep")
        self.blocks += [_Block() for _ in range(depth + 1 - len(self.blocks))]
        return self.blocks[depth]

    def _add(self, depth: int, point: _Point, number: str | None) -> None:
        block = self._block(depth)
        point.name = point.name or f"test {len(block.points) + 1}"
        block.points.append(point)
        if number:
            block.numbers.append(int(number[:18]))
        self._adopt(depth, point)
        self.last = point

    def _adopt(self, depth: int, parent: _Point) -> None:
        """Close the blocks below `depth`, and make their points the children of `parent`."""
        for block in self.blocks[depth + 1 :]:
            self._check_plan(block, f"The subtest {parent.name}")
            parent.children += block.points
        del self.blocks[depth + 1 :]

    def _check_plan(self, block: _Block, who: str) -> None:
        if block.planned is None:
            return
        outside = [number for number in block.numbers if not 1 <= number <= block.planned]
        # mocha gives a failing hook the number of the next test.
        has_failure = any(point.outcome is Outcome.FAILED for point in block.points)
        if len(block.points) != block.planned:
            instead = f"ran {len(block.points)}"
        elif outside:
            instead = f"ran one with the number {outside[0]}"
        elif block.plans == 1 and len(set(block.numbers)) < len(block.numbers) and not has_failure:
            instead = "gave two of them one number"
        else:
            return
        self.cases.problems.append(problem("unfinished", f"{who} planned {count(block.planned, 'test')} and {instead}"))

    def _note(self, text: str) -> None:
        if text and self.last and self.last.outcome is Outcome.FAILED and len(self.last.notes) < _MOST_NOTES:
            self.last.notes.append(text)

    def _emit(self, points: list[_Point], suite: str) -> None:
        for point in points:
            self._emit(point.children, f"{suite} > {point.name}" if suite else point.name)
            notes = "\n".join(point.notes)
            found = _MESSAGE.search(notes)
            message = found[1].strip("'\"") if found else ""
            self.cases.add(suite, point.name, point.outcome, detail(message, notes), context=point.context)


def _point(match: re.Match[str], context: Context) -> _Point:
    name, notes = (match[3] or "").removesuffix(" {"), []
    outcome = Outcome.FAILED if match[1] else Outcome.PASSED
    if directive := _DIRECTIVE.search(name):
        name, word = name[: directive.start()], directive[1].lower()
        if word == "skip" or (word == "todo" and match[1]):
            outcome, notes = Outcome.SKIPPED, [directive[2]]
    return _Point(re.sub(r"\\([#\\])", r"\1", name.strip()), outcome, notes, context=context)


def read(report: ReportText) -> Parsed:
    stream = _Stream()
    for line in report.lines():
        stream.take(line)
    return Parsed("tap", cases=stream.finish())
