"""Measures the gate's own cost against its targets. Linux only. docs/performance.md has the method."""

import argparse
import compileall
import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median
from typing import NamedTuple

import baseline_gate
from benchmarks.shapes import SHAPES
from benchmarks.workload import Workload, commit
from tests.loopback import GitHub, Runner
from tests.support.project import BIN, GATE, Project, environment

JUNITPARSER = (
    "from junitparser import JUnitXml; print(sum(not c.result for s in JUnitXml.fromfile('out/junit.xml') for c in s))"
)
CHECK = [GATE, "check", "--format", "markdown"]
LIBRARIES = "import github, httpx, pydantic_settings, jinja2, junitparser"


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def cost(command: list[str], cwd: Path) -> Cost:
    """Time comes from a run that nothing watches. Memory is the peak over all of a second run's processes."""
    options = {"cwd": cwd, "env": environment(), "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    started = time.perf_counter()
    code = subprocess.run(command, **options).returncode
    seconds = time.perf_counter() - started
    if code > 1:
        raise SystemExit(f"{command} exited {code}")
    peak = 0
    with subprocess.Popen(command, **options) as process:
        while process.poll() is None:
            peak = max(peak, _kilobytes(process.pid))
            time.sleep(0.01)
    return Cost(seconds, peak / 1024)


def _kilobytes(pid: int) -> int:
    """Proportional set size, so that pages shared with a forked worker count once."""
    try:
        own = int(Path(f"/proc/{pid}/smaps_rollup").read_text().split("Pss:")[1].split()[0])
        children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
    except (OSError, IndexError):
        return 0
    return own + sum(_kilobytes(int(child)) for child in children)


def typical(commands: list[list[str]], cwd: Path, runs: int) -> list[Cost]:
    """The commands take turns, so that a slow minute of the machine hits them alike."""
    rounds = [[cost(command, cwd) for command in commands] for _ in range(runs)]
    return [Cost(*map(median, zip(*costs, strict=True))) for costs in zip(*rounds, strict=True)]


def prepare(workload: Workload, root: Path) -> None:
    workload.write(root, head=False)
    commit(root)
    subprocess.run([GATE, "snapshot"], cwd=root, env=environment(), check=True, capture_output=True)
    truth = workload.write(root, head=True)
    commit(root, "change")
    done = subprocess.run([GATE, "check", "--format", "json"], cwd=root, env=environment(), capture_output=True)
    report = json.loads(done.stdout)
    found = {finding["rule"]: len(finding["items"]) for finding in report["findings"]}
    if report["baseline"]["origin"] != "cache" or not truth.items() <= found.items():
        raise SystemExit(f"A fast wrong answer does not count: wanted {truth}, found {found}")


def row(what: str, value: float, limit: float, detail: str = "") -> None:
    verdict = "met" if value <= limit else "MISSED"
    print(f"{what:<58}{value:>7.2f}  (at most {limit:g}: {verdict})  {detail}", flush=True)


def ratios(what: str, ours: Cost, theirs: Cost, limits: tuple[float, float]) -> None:
    row(f"{what}, time", ours.seconds / theirs.seconds, limits[0], f"{ours.seconds:.2f} s / {theirs.seconds:.2f} s")
    memory = f"{ours.megabytes:.0f} MB / {theirs.megabytes:.0f} MB"
    row(f"{what}, memory", ours.megabytes / theirs.megabytes, limits[1], memory)


def against_other_tools(root: Path, runs: int) -> Cost:
    prepare(Workload(1), root)
    diff_cover = [str(BIN / "diff-cover"), "out/coverage.xml", "--compare-branch=main"]
    gate, load, cover = typical([CHECK, [sys.executable, "-c", JUNITPARSER], diff_cover], root, runs)
    others = Cost(load.seconds + cover.seconds, max(load.megabytes, cover.megabytes))
    ratios("Scale 1 / junitparser and diff-cover", gate, others, (0.5, 0.4))
    return gate


def on_github(folder: Path, runs: int) -> None:
    for workload in (Workload(1), Workload(0.01)):
        project = Project(folder / f"hub-{workload.scale}")
        for head in (False, True):  # a checkout has only what is committed
            workload.write(project.root, head)
            project.write({".gitignore": "out/\n"})
            commit(project.root, *["change"] * head)
        with GitHub(project) as hub:
            runner = Runner(hub, folder / "runner")
            runner.run(hub.push())
            if workload.scale == 1:
                row("Baseline artifact at scale 1, MB", len(hub.stored("baseline")[0].data) / 1e6, 1.5)
            else:
                _pull_request(hub, runner, runs)


def _pull_request(hub: GitHub, runner: Runner, runs: int) -> None:
    pull, times = hub.open_pull(), []
    for _ in range(runs):
        job = runner.prepare(hub.pull_request(pull))
        started = time.perf_counter()
        job.start().finish()
        times.append(time.perf_counter() - started - sum(check["seconds"] for check in job.report["checks"]))
        if job.report["baseline"]["origin"] != "artifact" or job.complaints.count("Could not"):
            raise SystemExit(job.log)
    imports = typical([[sys.executable, "-c", LIBRARIES]], runner.folder, runs)[0].seconds
    uploads = f"and {len(job.called('results'))} to the artifact service"
    row("Pull request on 1,000 tests, API calls", len(job.called("rest", "graphql")), 9, uploads)
    row(
        "Pull request / importing five libraries, time",
        median(times) / imports,
        2.5,
        f"{median(times):.2f} s / {imports:.2f} s",
    )


def awkward_shapes(folder: Path, runs: int) -> None:
    for what, shape in SHAPES.items():
        costs = []
        for size in (1, 10):
            project = Project(folder / f"{shape.__name__}-{size}")
            base, change = shape(size)
            project.start(base)
            project.commit(change)
            first = project.check()  # stores the baseline
            if first.code:
                raise SystemExit(f"A fast wrong answer does not count: {what} gave {first.result}")
            costs.append(typical([CHECK], project.root, runs)[0])
        ratios(f"{what}, size 10 / size 1", costs[1], costs[0], (12, 12))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=5, help="runs per figure, of which the median counts")
    parser.add_argument("--short", action="store_true", help="leave out the large workloads and the awkward shapes")
    args = parser.parse_args()
    large = {
        "Every file changed": Workload(1, every_file_changed=True),
        "Every test renamed": Workload(1, every_test_renamed=True),
        "Scale 10": Workload(10),
    }
    compileall.compile_dir(Path(baseline_gate.__file__).parent, quiet=1)  # as every install does
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        gate = against_other_tools(folder / "one", args.runs)
        on_github(folder, args.runs)
        if not args.short:
            awkward_shapes(folder, min(args.runs, 3))
        for what, workload in ({} if args.short else large).items():
            prepare(workload, folder / what)
            ratios(f"{what} / scale 1", typical([CHECK], folder / what, min(args.runs, 3))[0], gate, (12, 12))


if __name__ == "__main__":
    main()
