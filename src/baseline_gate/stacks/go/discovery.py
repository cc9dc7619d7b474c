"""Go: build, test with coverage, and vet."""

from baseline_gate.stacks.plan import OUT, Plan, Project, Step

# Left on, `go test` would turn what vet finds into a failed build.
_TEST = "go test -json -vet=off"
_PROFILE = f"{OUT}/go-coverage.out"


def plan(project: Project) -> Plan | None:
    if not project.has("go.mod") or not project.matching(r".*\.go"):
        return None
    steps = [
        Step("tests", f"{_TEST} -coverprofile={_PROFILE} ./...", [_PROFILE], f"{_TEST} -count=1 {{tests}}"),
        Step("lint", "go vet ./..."),
    ]
    if project.matching(r".*(?<!_test)\.go"):
        steps.insert(0, Step("build", "go build -o /dev/null ./..."))
    return Plan("go", steps)
