"""The settings of Python's tools."""

import ast
import re
from collections.abc import Iterator
from typing import Any

from baseline_gate.stacks.python.task_runners import TASK_RUNNERS
from baseline_gate.stacks.settings import loosening
from baseline_gate.stacks.settings.documents import read_ini, read_json, read_toml
from baseline_gate.stacks.settings.files import ANY_DEPTH, Settings, SettingsFile
from baseline_gate.stacks.settings.loosening import SettingChange, covers, describe

_MYPY_STRICT = r"strict\w*|disallow_\w+|warn_\w+|check_untyped_defs|no_implicit_\w+|extra_checks"
_PYTEST = r"pytest(?:\.addopts)?"  # its command line, in a script or in its settings


def _read_ini(text: str) -> Any:
    """Reads an INI file into the shape that the same settings have in TOML."""
    return [
        {f"{section}.{key}": items}
        for header, options in read_ini(text).items()
        for name, value in options.items()
        for key, items in _split(name, value or "")
        for section in _sections(header)
    ]


def _sections(header: str) -> list[str]:
    """One section of mypy.ini may be about several modules."""
    if header.startswith("mypy-"):
        return [f"mypy-{module.strip()}" for module in header.removeprefix("mypy-").split(",")]
    return [header]


def _split(name: str, value: str) -> Iterator[tuple[str, str | list[str]]]:
    spelling = name.replace("-", "_")
    if spelling in ("addopts", "commands"):
        yield name, value
    elif spelling.endswith("per_file_ignores"):
        for files, codes in re.findall(r"([^\s:]+):\s*((?:[A-Z]+\d*\b(?![./:])[,\s]*)+)", value):
            yield f"{name}.{files}", re.findall(r"\w+", codes)
    elif spelling in ("exclude_lines", "exclude_also", "partial_branches", "filterwarnings"):
        yield name, [line.strip() for line in value.split("\n")]
    else:
        yield name, re.split(r"[,\s]", value)


def _read_conftest(text: str) -> Any:
    """Reads the strings that go into each variable, by assignment, `append` or `extend`."""
    if "collect_ignore" not in text:
        return {}
    try:
        tree = ast.parse(text)
    except (SyntaxError, MemoryError) as error:
        raise ValueError(str(error)) from None
    found: dict[str, list[str]] = {}
    for node in ast.walk(tree):
        match node:
            case (
                ast.Assign(targets=[ast.Name(id=name)])
                | ast.AugAssign(target=ast.Name(id=name))
                | ast.AnnAssign(target=ast.Name(id=name))
                | ast.Call(func=ast.Attribute(value=ast.Name(id=name), attr="append" | "extend"))
            ):
                values = [part.value for part in ast.walk(node) if isinstance(part, ast.Constant)]
                found.setdefault(name, []).extend(value for value in values if isinstance(value, str))
    return found


def _read_hooks(text: str) -> Any:
    from baseline_gate.stacks.python.tasks import hooks  # with all of discovery, which few runs need

    return hooks.read_exclusions(text)


def _fewer_hooked(change: SettingChange) -> str | None:
    from baseline_gate.stacks.python.tasks import hooks

    return hooks.more_excluded(change)


def _fewer_warnings(change: SettingChange) -> str | None:
    added = [value for value in change.new if value.startswith("ignore") and value not in change.old]
    errors = [value for value in change.old if value.startswith("error")]
    dropped = [value for value in errors if value not in change.new and "error" not in change.new]
    return describe("adds", added) or describe("drops", dropped)


def _more_codes_ignored(change: SettingChange) -> str | None:
    """Compares a list of ignored codes. Turning a family of rules on, except for some, only tightens."""
    was_selected = change.before.get(f"{change.tool}.select", ["E", "F"])
    newly_selected = [each for each in change.after.get(f"{change.tool}.select", ()) if each not in was_selected]

    def is_new(code: str) -> bool:
        ran = any(covers(each, code) or covers(code, each) for each in was_selected)
        return not ran and any(covers(each, code) for each in newly_selected)

    return loosening.longer(change._replace(new=[code for code in change.new if not is_new(code)]))


def _fewer_selected(change: SettingChange) -> str | None:
    """Compares a selection of rules on the command line. Without one, pyflakes' rules run at the least."""
    return loosening.shorter(change._replace(old=change.old or ["F"], new=change.new or ["E", "F"]))


def _plugins_changed(change: SettingChange) -> str | None:
    """Compares the plugins that `-p` loads or blocks. Those that cache or shuffle judge nothing."""
    idle = ("no:cacheprovider", "no:randomly", "no:sugar", "pytester")
    return loosening.replaced(change._replace(new=[name for name in change.new if name not in idle]))


def _longer_lines(change: SettingChange) -> str | None:
    return loosening.raised(change._replace(new=change.new or ["88"]))


def _imports_redirected(change: SettingChange) -> str | None:
    """Compares the folders that come first for imports. The usual ones hold the project itself."""
    return loosening.replaced(change._replace(old=[*change.old, ".", "src", "./src", "lib", "tests", "test"]))


def _unreachable_allowed(change: SettingChange) -> str | None:
    """Compares the one warning that mypy's strict mode does not turn on."""
    return loosening.turned_off(change, lambda values: loosening.any_on(values, ["mypy.warn_unreachable"]))


SETTINGS = Settings(
    files=(
        SettingsFile(r"pyproject\.toml", read_toml),
        SettingsFile(r"setup\.cfg|tox\.ini|\.flake8", _read_ini),
        SettingsFile(r"\.?pytest\.toml", read_toml, shadows="pytest"),
        SettingsFile(r"\.?pytest\.ini", _read_ini, shadows="pytest"),
        SettingsFile(r"\.?mypy\.ini", _read_ini, shadows="mypy"),
        SettingsFile(r"\.?ruff\.toml", read_toml, "ruff", shadows="ruff"),
        SettingsFile(r"\.coveragerc", _read_ini, "coverage", shadows="coverage"),
        SettingsFile(r"\.?pylintrc", _read_ini, "pylint"),
        SettingsFile(r"pyrightconfig\.json", read_json, "pyright", shadows="pyright"),
        SettingsFile(r"conftest\.py", _read_conftest, "conftest"),
        SettingsFile(r"\.pre-commit-config\.yaml", _read_hooks, "hooks"),
    ),
    spellings=(
        (r"^tool[.:]", ""),
        (r"^coverage:", "coverage."),
        (r"^pytest\.ini_options", "pytest"),
        (r"^ruff\.lint\.", "ruff."),
        (r"^(ruff|flake8)\.extend_", r"\1."),
        (r"^mypy_(.+)\.(\w+)$", r"mypy.overrides[\1].\2"),
        (r"exclude_also$", "exclude_lines"),
    ),
    commands=(r"pytest\.addopts",),
    tasks=(r"testenv.*\.commands",),
    judges=r"py\.?test|unittest|ruff(?: check| format)?|flake8|py(?:lint|flakes|codestyle|docstyle)|d?mypy|"
    r"(?:based)?pyright|ty check|black|isort|bandit|coverage (?:report|xml|json|lcov)|diff-cover|"
    r"sphinx-build|mkdocs build",
    aliases=((r"py\.test", "pytest"), ("ruff check", "ruff"), ("dmypy", "mypy"), ("basedpyright", "pyright")),
    task_runners=TASK_RUNNERS,
    lax_flags=(
        rf"{_PYTEST} __(?:noconftest|snapshot_update|force_regen|suppress\w+|setup_(?:only|plan)|testmon)",
        r"ruff __(?:fix|fix_only|unsafe_fixes|add_noqa|isolated|diff|statistics)|flake8 __isolated",
        r"mypy __(?:ignore_missing_imports|allow_\w+|implicit_\w+|no_(?:strict|warn|check)_\w+)",
    ),
    strict_flags=(
        rf"{_PYTEST} __doctest_modules",
        r"(?:ruff format|black|isort) __check\w*",
        rf"mypy __(?:{_MYPY_STRICT})",
        r"sphinx_build (?:_w|__fail_on_warning)",
    ),
    rules=(
        (r"hooks\..*\.exclude", _fewer_hooked),
        (rf"{_PYTEST} _m", loosening.filtered),
        (rf"{_PYTEST} _w|pytest\.filterwarnings", _fewer_warnings),
        (rf"{_PYTEST} _p", _plugins_changed),
        (rf"{_PYTEST} __cov", loosening.shorter),
        (rf"{_PYTEST} (?:_[co]|__override_ini|__cov_config|__assert)|unittest _[op]", loosening.replaced),
        (r"(?:ruff|flake8|mypy|pylint|coverage)[\w ]* __(?:config|config_file|rcfile)", loosening.replaced),
        (r"(?:ruff|flake8) __select", _fewer_selected),
        (r"(?:ruff|flake8) __extend_select", loosening.shorter),
        (r"(?:ruff|flake8) __(?:extend_)?per_file_ignores|pylint _d", loosening.longer),
        (r"mypy __follow_imports", loosening.below_standard),
        (r"pytest\.testpaths", loosening.fewer_tests),
        (r"pytest\.python_(?:files|classes|functions)", loosening.narrower),
        (r"ruff\.(?:fix|fix_only)", loosening.switched_on),
        (r"(?:ruff|flake8)\.(?:builtins|dummy_variable_rgx|allowed_unused_imports)", loosening.longer),
        (r"(?:ruff|flake8|pycodestyle)\.(?:.*\.)?(?:max_)?line_length", _longer_lines),
        (r"pytest\.pythonpath", _imports_redirected),
        (r"pytest\.norecursedirs|conftest\.collect_ignore(?:_glob)?", loosening.longer),
        (r"pytest\.(?:xfail_strict|strict\w*)|coverage\.run\.branch", loosening.switched_off),
        (r"coverage\.\w+\.omit", loosening.less_covered),
        (r"coverage\.\w+\.(?:exclude_lines|partial_(?:branches|also))", loosening.longer),
        (r"coverage\.\w+\.(?:include|source|source_pkgs)", loosening.narrower),
        (r"(?:coverage|pylint)\..*fail_under", loosening.lowered),
        (r"(?:ruff|flake8)\.(?:ignore|per_file_ignores.*)", _more_codes_ignored),
        (r"(?:ruff|flake8|pycodestyle)\.(?:ignore|exclude|per_file_ignores.*)", loosening.longer),
        (r"(?:ruff|flake8)\.select", loosening.shorter),
        (r"(?:ruff|mypy|pyright)\.(?:include|files|packages)", loosening.narrower),
        (r"(?:ruff|flake8)\..*max_complexity", loosening.raised),
        (rf"(?:pylint|bandit){ANY_DEPTH}(?:disable|ignore(?:_paths|_patterns)?|skips|exclude_dirs)", loosening.longer),
        (
            rf"mypy{ANY_DEPTH}(?:exclude|disable_error_code|always_(?:true|false))|pyright\.(?:exclude|ignore)",
            loosening.longer,
        ),
        (rf"mypy{ANY_DEPTH}enable_error_code", loosening.shorter),
        (rf"mypy{ANY_DEPTH}(?:ignore_errors|ignore_missing_imports|allow_\w+|implicit_\w+)", loosening.switched_on),
        (rf"mypy{ANY_DEPTH}warn_unreachable", _unreachable_allowed),
        (rf"mypy{ANY_DEPTH}(?:{_MYPY_STRICT})", loosening.switched_off),
        (rf"mypy{ANY_DEPTH}follow_imports|pyright{ANY_DEPTH}typecheckingmode", loosening.below_standard),
        (rf"pyright{ANY_DEPTH}report\w+", loosening.downgraded),
    ),
)
