"""vitest, jest, ESLint, tsc and the runtime."""

from collections.abc import Sequence

from baseline_gate.stacks.runner import Runner, Test, escape_pattern, unique
from baseline_gate.stacks.tool import Tool


def _select_vitest(tests: Sequence[Test], wide: bool) -> list[str]:
    files = unique(test.path for test in tests) if all(test.path for test in tests) else []
    if wide:
        return files
    # Reports join the titles with " > ", the filter with a space; a title may hold " > " itself.
    titles = unique(escape_pattern(test.name.strip()).replace(" > ", " (?:> )?") for test in tests)
    return [*files, "-t", f"^ ?(?:{'|'.join(titles)})$"]


def _select_jest(tests: Sequence[Test], wide: bool) -> list[str]:
    """Selects as vitest does, except that a file is a pattern too."""
    escaped = [test._replace(path=escape_pattern(test.path).replace(r"\.", ".")) for test in tests]
    return _select_vitest(escaped, wide)


RUNNERS = (
    Runner(name="vitest", command="vitest", wrappers="npm|pnpm|yarn", select=_select_vitest, frame=r"at \S|❯ "),
    Runner(name="jest", command="jest", select=_select_jest, frame=r"at \S"),
)

TOOLS = (
    Tool(name="node", crash="heap out of memory"),
    Tool(name="eslint", command="eslint", crash="^Oops! Something went wrong", broken_exits=(2,)),
    Tool(name="tsc", command=r"(?:\w+-)*tsc(?:-\w+)*", ambiguous_exits=True),  # also vue-tsc and tsc-files
)
