""".NET."""

from baseline_gate.stacks import lexer
from baseline_gate.stacks.directives import CODES, CODES_IN_PARENTHESES, SCANNERS_AFTER_SLASHES, Directive
from baseline_gate.stacks.environment import Environment
from baseline_gate.stacks.language import METHOD_WITH_MODIFIER, Language, TestPaths, named_after
from baseline_gate.stacks.runner import Runner
from baseline_gate.stacks.stack import Stack

_STRINGS = (lexer.TRIPLE_QUOTED_RAW, '@"(?:""|[^"])*+"', lexer.DOUBLE_QUOTED, lexer.CHARACTER)
_ATTRIBUTES = "SuppressMessage|ExcludeFromCodeCoverage"
_CSHARP = Language(
    extensions=("cs",),
    lexer=lexer.Lexer(lexer.SLASH_COMMENT, _STRINGS),
    definitions=(named_after("class|interface|enum|struct"), METHOD_WITH_MODIFIER),
    test_keywords="class|void|Task",
    directives=(
        Directive("code", rf"#(?P<kind>pragma warning disable)(?:[ \t]+{CODES})?"),
        Directive("code", rf"\[(?:[\w.]+\.)?(?P<kind>{_ATTRIBUTES})\b(?:{CODES_IN_PARENTHESES})?"),
        SCANNERS_AFTER_SLASHES,
    ),
)
_FSHARP = Language(extensions=("fs",), lexer=lexer.Lexer(r"//[^\n]*", _STRINGS))

STACK = Stack(
    name="dotnet",
    runners=(Runner(name="dotnet", parametrized=(r"([^\s\[(]+)\(.*[)\]]",), frame=r"at \S"),),  # xUnit and NUnit
    environment=Environment(
        build_folders=("bin", "obj"), problem_matchers=("csc",), toolchain_variables=("DOTNET_ROOT",)
    ),
    languages=(_CSHARP, _FSHARP),
    test_paths=TestPaths(tests=(r"(?:^|/)\w+\.Tests?/",)),
)
