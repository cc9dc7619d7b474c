"""The settings of the tools for JavaScript and TypeScript."""

import re
from collections.abc import Iterator
from typing import Any

from baseline_gate.stacks.code.syntax import children, field, text
from baseline_gate.stacks.node.language import TYPESCRIPT_GRAMMAR
from baseline_gate.stacks.node.task_runners import TASK_RUNNERS
from baseline_gate.stacks.settings import loosening
from baseline_gate.stacks.settings.documents import read_ignore_file, read_json, read_json_or_yaml
from baseline_gate.stacks.settings.files import ANY_DEPTH, Settings, SettingsFile
from baseline_gate.stacks.settings.loosening import SettingChange

_SCRIPT = r"\.[cm]?[jt]s"
_COMPILER = r"tsconfig\.compileroptions\."
_THRESHOLDS = r"jest\.coveragethreshold|vitest\.test\.coverage|nyc"


def _read_script(source: str) -> Any:
    """Reads the object literals of a JavaScript or TypeScript file, wherever they stand. Nothing is run."""
    root = TYPESCRIPT_GRAMMAR.parse(source.encode(errors="replace"))
    if root.has_error:
        raise ValueError("it has a syntax error")
    return list(_literals(root))


def _literals(node: Any) -> Iterator[Any]:
    if node.type == "object":
        pairs = children(node, "pair")
        yield {field(pair, "key").strip("'\""): _value(pair.child_by_field_name("value")) for pair in pairs}
    elif node.type == "call_expression" and field(node, "function") == "globalIgnores":
        yield {"ignores": _value(node.child_by_field_name("arguments").named_child(0) or node)}
    elif node.type == "member_expression" and ".configs." in text(node):
        yield {"presets": text(node)}
    else:
        for child in node.named_children:
            yield from _literals(child)


def _value(node: Any) -> Any:
    if node.type == "array":
        return [_value(child) for child in node.named_children if child.type != "comment"]
    if node.type == "object":
        return next(_literals(node))  # as an entry of a list, its `include` would be taken to say what it is about
    return list(_literals(node)) or text(node).strip("'\"`")


def _strict_check_off(change: SettingChange) -> str | None:
    """Compares a check of the compiler that `strict`, or a base configuration, may turn on."""
    strict = {"tsconfig.compileroptions.strict"} - {change.key}
    return loosening.turned_off(change, lambda values: "tsconfig.extends" in values or loosening.any_on(values, strict))


def _extra_check_off(change: SettingChange) -> str | None:
    """Compares a check of the compiler that is no part of `strict`."""
    return loosening.turned_off(change, lambda values: "tsconfig.extends" in values)


def _preset_dropped(change: SettingChange) -> str | None:
    """Compares the shared configurations in use. One that gives way to another may have become stricter."""
    return loosening.shorter(change) if len(change.new) < len(change.old) else None


def _other_project(change: SettingChange) -> str | None:
    return loosening.replaced(change._replace(old=[*change.old, ".", "./", "tsconfig.json", "./tsconfig.json"]))


def _module_faked(change: SettingChange) -> str | None:
    """Compares what a module's name is mapped to. Most mappings only shorten paths, or stand in for assets."""
    is_asset = re.search("css|svg|png", change.key)
    fakes = [value for value in change.new if re.search("(?i)mock|fake|stub", value) and not is_asset]
    return loosening.replaced(change._replace(new=fakes))


SETTINGS = Settings(
    files=(
        SettingsFile(r"package\.json", read_json),
        SettingsFile(r"[jt]sconfig(?:\.[\w-]+)*\.json", read_json, "tsconfig", is_project=True),
        SettingsFile(rf"jest\.config{_SCRIPT}", _read_script, "jest"),
        SettingsFile(r"jest\.config\.json", read_json, "jest"),
        SettingsFile(rf"vite(?:st)?\.config{_SCRIPT}", _read_script, "vitest"),
        SettingsFile(rf"(?:eslint\.config|\.eslintrc){_SCRIPT}", _read_script, "eslint"),
        SettingsFile(r"\.(?:eslint|oxlint)rc(?:\.json|\.ya?ml)?", read_json_or_yaml, "eslint"),
        SettingsFile(r"\.eslintignore", read_ignore_file, "eslint"),
        SettingsFile(r"eslint-suppressions\.json", read_json, "eslint_suppressions"),
        SettingsFile(r"biome\.jsonc?", read_json, "biome"),
        SettingsFile(r"\.(?:nyc|c8)rc(?:\.json|\.ya?ml)?", read_json_or_yaml, "nyc"),
        SettingsFile(r"\.mocharc\.(?:jsonc?|ya?ml)", read_json_or_yaml, "mocha"),
        SettingsFile(rf"\.mocharc{_SCRIPT}", _read_script, "mocha"),
    ),
    spellings=(
        (r"^eslintconfig", "eslint"),
        (r"^(?:eslintignore|eslint\.(?:ignored|ignorepatterns))$", "eslint.ignores"),
        (r"^c8\.", "nyc."),
    ),
    tasks=(r"scripts\.(?:test|lint|type_?check|types|check|coverage)[\w:]*",),
    judges=r"vitest|jest|_?mocha|ava|tape?|(?:node|tsx)(?= .*--test\b)|(?:vue-)?tsc|tsgo|tsd|(?:es|ox|style)lint|"
    r"biome|prettier|xo|standard|knip",
    aliases=(("_mocha", "mocha"), ("tsgo|vue-tsc", "tsc"), ("tsx", "node")),
    task_runners=TASK_RUNNERS,
    lax_flags=(
        r"(?:jest|vitest|ava|node) (?:_u|__(?:test_)?update\w*|__changed\w*|__listtests|__dangerously\w+|__test_only)",
        r"mocha __(?:dry_run|invert|pass_on_failing_test_suite)",
        r"(?:eslint|oxlint|xo|standard|biome) __(?:fix|write|quiet|no_eslintrc|no_config_lookup|suppress_all)",
        r"tsc __(?:nocheck|skiplibcheck|listfilesonly|showconfig)",
    ),
    strict_flags=(
        r"prettier (?:__check|_c)",
        r"tsc __no(?:implicit|unused|unchecked)\w+",
        r".* __(?:check_coverage|100)",
    ),
    rules=(
        (r"(?:scripts\.\S+|jest|vitest) _t|mocha _[fg]|ava __match|node __test_skip_pattern", loosening.filtered),
        (r"(?:jest|vitest|mocha|eslint) (?:_c|__config|__rule)", loosening.replaced),
        (r"tsc (?:_p|__project)", _other_project),
        (rf"(?:jest|vitest){ANY_DEPTH}(?:modulenamemapper|alias)\..*", _module_faked),
        (r"eslint\.presets", _preset_dropped),
        (r"eslint_suppressions\..*\.count", loosening.allowed_more),
        (r"vitest __(?:coverage\.exclude|dir|project)|jest __(?:testmatch|testregex|roots)", loosening.replaced),
        (r"node __test_coverage_exclude", loosening.longer),
        (r"node __test_coverage_(?:lines|branches|functions)|vitest __coverage\.thresholds\.\w+", loosening.lowered),
        (rf"jest{ANY_DEPTH}(?:testresultsprocessor|testrunner|runner|filter)", loosening.replaced),
        (rf"vitest\.test{ANY_DEPTH}retry|mocha\.retries", loosening.allowed_more),
        (r"vitest\.test\.update|mocha\.(?:dry_run|dryrun|invert|pass_on_failing_test_suite)", loosening.switched_on),
        (
            r"nyc\.(?:check_coverage|all|100)|vitest\.test\.(?:coverage|typecheck)\.(?:all|enabled)",
            loosening.switched_off,
        ),
        (rf"jest{ANY_DEPTH}(?:testmatch|roots)|vitest\.test\.include|mocha\.spec|ava\.files", loosening.fewer_tests),
        (rf"{_COMPILER}no(?:unused|unchecked|fallthrough)\w+", _extra_check_off),
        (
            rf"{_COMPILER}(?:strict\w*|alwaysstrict|no(?:implicit|property)\w+|checkjs|exact\w+|useunknown\w+)",
            _strict_check_off,
        ),
        (rf"{_COMPILER}(?:skiplibcheck|nocheck|allowun\w+|suppress\w+)", loosening.switched_on),
        (r"tsconfig\.exclude", loosening.longer),
        (r"tsconfig\.(?:include|files)", loosening.narrower),
        (rf"jest{ANY_DEPTH}(?:test|coverage|module)pathignorepatterns", loosening.longer),
        (rf"jest{ANY_DEPTH}(?:testregex|collectcoveragefrom)", loosening.narrower),
        (r"vitest\.test\.coverage\.exclude|nyc\.exclude", loosening.less_covered),
        (rf"vitest\.test{ANY_DEPTH}exclude", loosening.longer),
        (rf"vitest\.test{ANY_DEPTH}include", loosening.narrower),
        (rf"(?:jest|vitest){ANY_DEPTH}testnamepattern|mocha\.f?grep", loosening.filtered),
        (rf"(?:jest|vitest){ANY_DEPTH}(?:passwithnotests|dangerouslyignoreunhandlederrors)", loosening.switched_on),
        (rf"(?:{_THRESHOLDS}){ANY_DEPTH}(?:lines|branches|functions|statements)", loosening.lowered),
        (r"(?:nyc|mocha)\.(?:exclude|ignore)", loosening.longer),
        (r"nyc\.include|biome\.(?:files|linter)\.includes?", loosening.narrower),
        (r"eslint\.(?:unignored|extends)", loosening.shorter),
        (r"(?:eslint|biome)\b.*\.rules\.[^.]+|biome\b.*\.rules\.\w+\.\w+(?:\.level)?", loosening.downgraded),
        (r"(?:eslint|biome)\b.*\.(?:ignores?|ignored|excludedfiles)", loosening.longer),
        (r"biome\..*\.(?:active|enabled)", loosening.disabled),
    ),
)
