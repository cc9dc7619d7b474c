"""Turns the ids in a report into the arguments by which a runner selects those tests."""

import posixpath
import re
import shlex
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from baseline_gate.model.cases import Cases, case_id
from baseline_gate.model.config import Check
from baseline_gate.pairing import names
from baseline_gate.pairing.locate import Locator

_ENTERS = re.compile(r"\s*\(?\s*cd\s+['\"]?([\w./ -]+?)['\"]?\s*(?:&&|;|\n)")
_SPECIAL = re.compile(r"[\\^$.*+?()\[\]{}|]")


class Test(NamedTuple):
    """A row of a report, with the file that holds it, from the repository's root."""

    suite: str
    name: str
    path: str = ""

    @property
    def id(self) -> str:
        return case_id(self.suite, self.name)


def test_at(locator: Locator, cases: Cases, row: int) -> Test:
    suite, name = cases.suites[row], cases.names[row]
    files = locator.files(suite, cases.files[row])
    # An inherited test is collected from its suite's module, not from the file that defines it.
    if (modules := locator.files(suite)) and all(path.endswith(".py") for path in (*files, *modules)):
        exact = [path for path in modules if f"{suite}.".startswith(".".join(names.file_parts(path)) + ".")]
        files = exact or (files if set(files) <= set(modules) else modules)
    return Test(suite, name, files[0] if len(files) == 1 else locator.locate(cases, row).path or "")


def rerun_command(check: Check, tests: Iterable[Test], folder: str, *, wide: bool = False) -> str | None:
    """`wide` selects each test's whole file, class or package. None where no test can be selected."""
    if not check.rerun:
        return None
    entered = _ENTERS.match(check.rerun)
    start = posixpath.join("/", folder, entered[1] if entered else "")
    local = [test._replace(path=test.path and posixpath.relpath(f"/{test.path}", start)) for test in tests]
    runners = (select for text in (check.rerun, check.run) for word, select in _RUNNERS if word.search(text or ""))
    arguments = next(runners, _report_ids)(local, wide) if local else []
    if not arguments or any("\0" in argument for argument in arguments):
        return None
    return check.rerun.replace("{tests}", shlex.join(arguments))


def _pytest(tests: Sequence[Test], wide: bool) -> list[str]:
    def node(test: Test) -> str:
        parts, stem = names.parts(test.suite), names.file_parts(test.path)
        size = next((size for size in range(len(parts), 0, -1) if parts[:size] == stem[-size:]), 0)
        size = size or (parts.index(stem[-1]) + 1 if stem[-1] in parts else len(parts))
        return "::".join([test.path, *parts[size:], test.name])

    return _unique(test.path if wide else node(test) for test in tests if test.path)


def _vitest(tests: Sequence[Test], wide: bool) -> list[str]:
    files = _unique(test.path for test in tests) if all(test.path for test in tests) else []
    # Reports join the titles with " > ", the filter with a space; a title may hold " > " itself.
    titles = _unique(_escaped(test.name.strip()).replace(" > ", " (?:> )?") for test in tests)
    return files if wide else [*files, "-t", f"^ ?(?:{'|'.join(titles)})$"]


def _jest(tests: Sequence[Test], wide: bool) -> list[str]:
    """As vitest, except that a file is a pattern too."""
    return _vitest([test._replace(path=_escaped(test.path).replace(r"\.", ".")) for test in tests], wide)


def _go(tests: Sequence[Test], wide: bool) -> list[str]:
    packages = _unique(test.suite for test in tests)
    functions = _unique(_escaped(test.name.partition("/")[0]) for test in tests)
    return packages if wide else ["-run", f"^({'|'.join(functions)})$", *packages]


def _maven(tests: Sequence[Test], wide: bool) -> list[str]:
    return ["-Dtest=" + ",".join(_unique(_method(test, "#", wide) for test in tests))]


def _gradle(tests: Sequence[Test], wide: bool) -> list[str]:
    return [word for name in _unique(_method(test, ".", wide) for test in tests) for word in ("--tests", name)]


def _method(test: Test, joint: str, wide: bool) -> str:
    """A display name is not the method's, so its whole class runs."""
    method = names.family(test.name)
    if wide or not method.isidentifier():
        return test.suite
    return f"{test.suite}{joint}{method}{'*' if test.name.startswith(f'{method}[') else ''}"


def _report_ids(tests: Sequence[Test], wide: bool) -> list[str]:
    return [] if wide else _unique(test.id for test in tests)


def _escaped(text: str) -> str:
    """`re.escape` also escapes what other languages' patterns do not allow to be."""
    return _SPECIAL.sub(r"\\\g<0>", text)


def _unique(words: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(words))


# The first to be named in `rerun`, else in `run`. The last two rows are wrappers, by what they usually start.
_RUNNERS: list[tuple[re.Pattern[str], Callable[[Sequence[Test], bool], list[str]]]] = [
    (re.compile(rf"(?<![\w.-])(?:{words})(?:\.[cm]?js)?(?![\w./-])"), select)
    for words, select in (
        (r"py\.?test(?:-3)?", _pytest),
        ("vitest", _vitest),
        ("jest", _jest),
        (r"go\s+test|gotestsum", _go),
        ("mvn[wd]?", _maven),
        ("gradlew?", _gradle),
        ("tox|nox", _pytest),
        ("npm|pnpm|yarn", _vitest),
    )
]
