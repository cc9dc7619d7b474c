"""Turns rows of a report into the command that runs those tests again."""

import posixpath
import re
from collections.abc import Iterable, Sequence

from baseline_gate.model.cases import Cases
from baseline_gate.model.config import Check
from baseline_gate.pairing import names
from baseline_gate.pairing.locate import Locator
from baseline_gate.pairing.lookup import namesake_at
from baseline_gate.stacks.recognition import RUNNERS, runner_of
from baseline_gate.stacks.runner import Test
from baseline_gate.workspace.quoting import fill

_LEADING_CD = re.compile(r"\s*\(?\s*cd\s+['\"]?([\w./ -]+?)['\"]?\s*(?:&&|;|\n)")
_MODULE_EXTENSIONS = tuple(extension for runner in RUNNERS for extension in runner.module_extensions)


def test_at(locator: Locator, cases: Cases, row: int) -> Test:
    """A row's test, with the file that its runner collects it from, from the repository's root."""
    suite = cases.suites[row]
    files = _collecting_files(suite, locator.files_of(cases, row), locator.files(suite))
    path = files[0] if len(files) == 1 else locator.locate(cases, row).path
    return Test(suite, cases.names[row], path or "", namesake_at(cases, row))


def _collecting_files(suite: str, reported: Sequence[str], modules: Sequence[str]) -> Sequence[str]:
    """The files that may collect a test. An inherited one belongs to its suite's module, not to where it is defined."""
    if not modules or not all(path.endswith(_MODULE_EXTENSIONS) for path in (*reported, *modules)):
        return reported
    exact = [path for path in modules if f"{suite}.".startswith(".".join(names.file_parts(path)) + ".")]
    if exact:
        return exact
    return reported if set(reported) <= set(modules) else modules


def rerun_command(check: Check, tests: Iterable[Test], folder: str, *, wide: bool = False) -> str | None:
    """The check's `rerun` for these tests, or None if none can be selected.

    `wide` selects each test's whole file, class or package. `folder` is where the command starts.
    """
    if not check.rerun:
        return None
    entered = _LEADING_CD.match(check.rerun)
    start = posixpath.join("/", folder, entered[1] if entered else "")
    local = [test._replace(path=test.path and posixpath.relpath(f"/{test.path}", start)) for test in tests]
    arguments = runner_of(check).select(local, wide) if local else []
    if not arguments or any("\0" in argument for argument in arguments):
        return None
    return fill(check.rerun, "{tests}", arguments)
