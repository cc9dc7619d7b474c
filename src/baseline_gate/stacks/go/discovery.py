"""Go: build, test with coverage, and vet."""

from baseline_gate.model.scratch import SCRATCH
from baseline_gate.stacks.recipe import CheckSpec, Project, Recipe
from baseline_gate.stacks.toolchain import Toolchain

_TOOLCHAIN = Toolchain(
    uses="actions/setup-go@924ae3a1cded613372ab5595356fb5720e22ba16 # v6.5.0",
    version_input="go-version",
    version_files=("go.mod",),
    default_version="stable",
)
# Left on, `go test` would turn what vet finds into a failed build.
_TEST = "go test -json -vet=off"
_PROFILE = f"{SCRATCH}/go-coverage.out"


def recipe(project: Project) -> Recipe | None:
    if not project.has("go.mod") or not project.matching(r".*\.go"):
        return None
    checks = []
    if project.matching(r".*(?<!_test)\.go"):
        checks.append(CheckSpec("build", "go build -o /dev/null ./..."))
    run = f"{_TEST} -coverprofile={_PROFILE} ./..."
    checks.append(CheckSpec("tests", run, [_PROFILE], rerun=f"{_TEST} -count=1 {{tests}}"))
    checks.append(CheckSpec("lint", "go vet ./..."))
    return Recipe("go", checks, toolchains=[_TOOLCHAIN])
