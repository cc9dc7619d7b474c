"""Where tools keep their settings, and which way each setting loosens. A new file or setting is one row."""

from collections.abc import Callable
from typing import Any

from baseline_gate.formats import documents as read
from baseline_gate.stacks import loosening as ways
from baseline_gate.stacks.loosening import Way

_SCRIPT = r"\.[cm]?[jt]s"

# (file name, reader, the tool that its keys belong to, unless they say so themselves)
FILES: tuple[tuple[str, Callable[[str], Any], str], ...] = (
    (r"pyproject\.toml|\.?pytest\.toml", read.read_toml, ""),
    (r"setup\.cfg|tox\.ini|\.?pytest\.ini|\.?mypy\.ini|\.flake8", read.read_ini, ""),
    (r"\.?ruff\.toml", read.read_toml, "ruff"),
    (r"\.coveragerc", read.read_ini, "coverage"),
    (r"\.?pylintrc", read.read_ini, "pylint"),
    (r"pyrightconfig\.json", read.read_json, "pyright"),
    (r"conftest\.py", read.read_conftest, "conftest"),
    (r"package\.json", read.read_json, ""),
    (r"[jt]sconfig(?:\.[\w-]+)*\.json", read.read_json, "tsconfig"),
    (rf"jest\.config{_SCRIPT}", read.read_script, "jest"),
    (r"jest\.config\.json", read.read_json, "jest"),
    (rf"vite(?:st)?\.config{_SCRIPT}", read.read_script, "vitest"),
    (rf"(?:eslint\.config|\.eslintrc){_SCRIPT}", read.read_script, "eslint"),
    (r"\.(?:eslint|oxlint)rc(?:\.json|\.ya?ml)?", read.read_either, "eslint"),
    (r"\.eslintignore", read.read_patterns, "eslint"),
    (r"\.(?:stylelint|semgrep)ignore", read.read_patterns, "lint"),
    (r"biome\.jsonc?", read.read_json, "biome"),
    (r"\.(?:nyc|c8)rc(?:\.json|\.ya?ml)?", read.read_either, "nyc"),
    (r"\.mocharc\.(?:jsonc?|ya?ml)", read.read_either, "mocha"),
    (r"\.golangci\.(?:ya?ml|json)", read.read_either, "golangci"),
    (r"\.golangci\.toml", read.read_toml, "golangci"),
    (r"detekt[\w.-]*\.ya?ml", read.read_yaml, "detekt"),
    (r"\.rubocop(?:_todo)?\.yml", read.read_yaml, "rubocop"),
    (r"Cargo\.toml", read.read_toml, "cargo"),
)

# Spellings of one key, so that moving a setting to another file or table changes nothing.
SPELLINGS = (
    (r"^tool[.:]", ""),
    (r"^coverage:", "coverage."),
    (r"^pytest\.ini_options", "pytest"),
    (r"^ruff\.lint\.", "ruff."),
    (r"^(ruff|flake8)\.extend_", r"\1."),
    (r"^mypy_(.+)\.(\w+)$", r"mypy.overrides[\1].\2"),
    (r"^eslintconfig", "eslint"),
    (r"^(?:eslintignore|eslint\.(?:ignored|ignorepatterns))$", "eslint.ignores"),
    (r"^c8\.", "nyc."),
    (r"exclude_also$", "exclude_lines"),
)

# Values that are command lines. Each option becomes a key of its own, such as `pytest.addopts --ignore`.
COMMANDS = r"pytest\.addopts|testenv.*\.commands|scripts\.(?:test|lint|type_?check|types|check|coverage)[\w:]*"

_IN = r"\.(?:.*\.)?"  # at any depth
_MYPY_STRICT = r"strict\w*|disallow_\w+|warn_\w+|check_untyped_defs|no_implicit_\w+|extra_checks"
_TS_STRICT = (
    r"strict\w*|alwaysstrict|no(?:implicit|unused|unchecked|fallthrough|property)\w+|checkjs|exact\w+|useunknown\w+"
)

# Keys are in lower case, with `_` for `-`. The first row that matches a whole key decides.
SETTINGS: tuple[tuple[str, Way], ...] = (
    (r".* (?:__(?:ignore\w*|deselect|exclude|disable\w*|extend_ignore|omit|testpathignorepatterns))", ways.longer),
    (r".* (?:_k|_t|__(?:testnamepattern|testpathpatterns?|grep))|pytest\.addopts _m", ways.filtered),
    (r".* __(?:no_cov|passwithnotests|exit_zero|collect_only|co|lf|last_failed|onlychanged)", ways.switched_on),
    (r".* __(?:strict\w*|cov_branch)", ways.switched_off),
    (r".* __(?:cov_)?fail_under", ways.lowered),
    (r".* __max_warnings", ways.raised),
    (r"pytest\.addopts _w|pytest\.filterwarnings", ways.quieter),
    (r"pytest\.(?:testpaths|python_(?:files|classes|functions))", ways.narrower),
    (r"pytest\.norecursedirs|conftest\.collect_ignore(?:_glob)?", ways.longer),
    (r"pytest\.(?:xfail_strict|strict\w*)|coverage\.run\.branch", ways.switched_off),
    (r"coverage\.\w+\.(?:omit|exclude_lines|partial_(?:branches|also))", ways.longer),
    (r"coverage\.\w+\.(?:include|source|source_pkgs)", ways.narrower),
    (r"(?:coverage|pylint)\..*fail_under", ways.lowered),
    (r"(?:ruff|flake8|pycodestyle)\.(?:ignore|exclude|per_file_ignores.*)", ways.longer),
    (r"(?:ruff|flake8)\.select", ways.shorter),
    (r"(?:ruff|mypy|pyright)\.(?:include|files|packages)", ways.narrower),
    (r"(?:ruff|flake8)\..*max_complexity", ways.raised),
    (rf"(?:pylint|bandit){_IN}(?:disable|ignore(?:_paths|_patterns)?|skips|exclude_dirs)", ways.longer),
    (rf"mypy{_IN}(?:exclude|disable_error_code)|pyright\.(?:exclude|ignore)", ways.longer),
    (rf"mypy{_IN}enable_error_code", ways.shorter),
    (rf"mypy{_IN}(?:ignore_errors|ignore_missing_imports|allow_\w+|implicit_\w+)", ways.switched_on),
    (rf"mypy{_IN}(?:{_MYPY_STRICT})|tsconfig\.compileroptions\.(?:{_TS_STRICT})", ways.switched_off),
    (rf"mypy{_IN}follow_imports|pyright{_IN}typecheckingmode", ways.below_standard),
    (rf"pyright{_IN}report\w+", ways.downgraded),
    (r"tsconfig\.compileroptions\.(?:skiplibcheck|nocheck|allowun\w+|suppress\w+)", ways.switched_on),
    (r"tsconfig\.exclude", ways.longer),
    (r"tsconfig\.(?:include|files)", ways.narrower),
    (rf"jest{_IN}(?:test|coverage|module)pathignorepatterns|vitest\.test{_IN}exclude", ways.longer),
    (rf"jest{_IN}(?:testmatch|testregex|roots|collectcoveragefrom)|vitest\.test{_IN}include", ways.narrower),
    (rf"(?:jest|vitest){_IN}testnamepattern|mocha\.f?grep", ways.filtered),
    (rf"(?:jest|vitest){_IN}(?:passwithnotests|dangerouslyignoreunhandlederrors)", ways.switched_on),
    (
        rf"(?:jest\.coveragethreshold|vitest\.test\.coverage|nyc){_IN}(?:lines|branches|functions|statements)",
        ways.lowered,
    ),
    (r"(?:nyc|mocha)\.(?:exclude|ignore)", ways.longer),
    (r"nyc\.include|mocha\.spec|biome\.(?:files|linter)\.includes?", ways.narrower),
    (r"(?:eslint|lint)\.unignored", ways.shorter),
    (r"(?:eslint|biome)\b.*\.rules\.[^.]+|biome\b.*\.rules\.\w+\.\w+(?:\.level)?", ways.downgraded),
    (r"(?:eslint|lint|biome)\b.*\.(?:ignores?|ignored|excludedfiles)", ways.longer),
    (r"eslint\.extends|golangci\.linters\.(?:enable|presets)", ways.shorter),
    (r"golangci\..*\.(?:presets|paths?|text|source|linters)", ways.longer),
    (rf"golangci{_IN}(?:disable|disabled_checks|exclude\w*(?<!default)|skip_(?:dirs|files)|ignore\w*)", ways.longer),
    (r"golangci\.(?:linters\.disable_all|issues\.new)", ways.switched_on),
    (r"golangci\.linters\.enable_all", ways.switched_off),
    (r"golangci\.run\.tests|(?:detekt|rubocop|biome)\..*\.(?:active|enabled)", ways.disabled),
    (r"golangci\.linters\.default", ways.below_standard),
    (r"cargo\.(?:workspace\.)?lints\.\w+\.\w+(?:\.level)?", ways.downgraded),
    (r"(?:detekt|rubocop)\..*\.(?:excludes?|ignoreannotated)", ways.longer),
    (r"(?:detekt|rubocop|golangci)\..*\.(?:maxissues|threshold|max|min_complexity)", ways.raised),
    (r"detekt\.config\.warningsaserrors", ways.switched_off),
)
