"""The real SDK, offline. A small adapter stands in for xUnit, which only NuGet has."""

from tests.stacks.outcomes import rerun_tests, untracked
from tests.support.tools import need

OFFLINE = {"DOTNET_CLI_TELEMETRY_OPTOUT": "1", "DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE": "1", "DOTNET_NOLOGO": "1"}
FILES = {
    ".gitignore": "bin/\nobj/\n",
    "nuget.config": "<configuration><packageSources><clear /></packageSources></configuration>\n",
    "Shop.slnx": '<Solution><Project Path="Shop.Tests/Shop.TestAdapter.csproj" /></Solution>\n',
    "Shop.Tests/Shop.TestAdapter.csproj": """
        <Project Sdk="Microsoft.NET.Sdk">
          <PropertyGroup>
            <TargetFramework>net10.0</TargetFramework>
            <ImplicitUsings>enable</ImplicitUsings>
            <IsTestProject>true</IsTestProject>
            <GenerateDependencyFile>false</GenerateDependencyFile>
          </PropertyGroup>
          <ItemGroup>
            <Compile Include="../Shop/*.cs" />
            <Reference Include="$(MSBuildExtensionsPath)Microsoft.VisualStudio.TestPlatform.ObjectModel.dll" />
          </ItemGroup>
        </Project>
        """,
    "Shop.Tests/Adapter.cs": """
        using Microsoft.VisualStudio.TestPlatform.ObjectModel;
        using Microsoft.VisualStudio.TestPlatform.ObjectModel.Adapter;
        using Microsoft.VisualStudio.TestPlatform.ObjectModel.Logging;

        [FileExtension(".dll"), DefaultExecutorUri(Id), ExtensionUri(Id)]
        public class Adapter : ITestDiscoverer, ITestExecutor {
            const string Id = "executor://shop";

            public void RunTests(IEnumerable<string> sources, IRunContext context, IFrameworkHandle handle) {
                var filter = context.GetTestCaseFilter(["FullyQualifiedName"], _ => null);
                foreach (var method in typeof(Shop.Tests.CartTests).GetMethods().Where(each => each.IsStatic)) {
                    var test = new TestCase($"{method.DeclaringType}.{method.Name}", new Uri(Id), sources.First());
                    if (filter?.MatchTestCase(test, _ => test.FullyQualifiedName) == false) continue;
                    var outcome = (bool)method.Invoke(null, null) ? TestOutcome.Passed : TestOutcome.Failed;
                    handle.RecordResult(new TestResult(test) { Outcome = outcome });
                }
            }

            public void RunTests(IEnumerable<TestCase> tests, IRunContext context, IFrameworkHandle handle) {}
            public void DiscoverTests(
                IEnumerable<string> a, IDiscoveryContext b, IMessageLogger c, ITestCaseDiscoverySink d) {}
            public void Cancel() {}
        }
        """,
    "Shop.Tests/CartTests.cs": """
        namespace Shop.Tests;

        public class CartTests {
            public static bool AddsTwoPrices() => Cart.Total(4, 6) == 10;
            public static bool IsFree() => Cart.Total(0, 0) == 0;
            public static bool IsFreeAfterRefund() => Cart.Total(3, -3) == 0;
        }
        """,
    "Shop/Cart.cs": "namespace Shop;\n\npublic class Cart {\n    public static int Total(int a, int b) => a * b;\n}\n",
}


def test_rerun_selects_tests_and_writes_their_report(project):
    need("dotnet")
    project.start(FILES)
    tests = [("Shop.Tests.CartTests", "AddsTwoPrices"), ("Shop.Tests.CartTests", "IsFree")]
    assert rerun_tests(project, tests, **OFFLINE) == {tests[0]: "failed", tests[1]: "passed"}
    assert untracked(project) == []
