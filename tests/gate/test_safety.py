"""The user's files and machine, on the worst days."""

import os
import random
import signal
import subprocess
import time
from pathlib import Path

import pytest

from tests.support.project import GATE, Project, environment
from tests.support.reports import junit

TWO, ONE = junit("cart::adds", "cart::totals"), junit("cart::adds")
COPY = "mkdir -p out; cp junit.in out/junit.xml"
LATIN_1 = os.fsdecode(b"caf\xe9")


def config(run=COPY, reports="out/junit.xml", more=""):
    return {"baseline-gate.toml": f"[checks.tests]\nrun = '''{run}'''\nreports = ['{reports}']\n{more}"}


def add_submodule(project, tmp_path, files):
    library = Project(tmp_path / "library")
    library.commit(files)
    project.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", str(library.root), "lib")


def started(project, **env):
    pipe = subprocess.PIPE
    return subprocess.Popen([GATE, "check"], cwd=project.root, env=environment(**env), stdout=pipe, stderr=pipe)


def wait_for(path, process):
    while not (path.exists() and path.read_text()):
        assert process.poll() is None, process.communicate()
        time.sleep(0.02)


def users_files(project):
    files = (path for path in project.root.rglob("*") if path.is_file())
    theirs = (path for path in files if not {".git", "out"} & set(path.relative_to(project.root).parts))
    return {path: path.read_bytes() for path in (*theirs, project.root / ".git/index")}, project.git("for-each-ref")


def test_a_wide_glob_deletes_nothing_of_the_users(project, tmp_path):
    add_submodule(project, tmp_path, {"junit.xml": ONE})
    (project.root / "linked").symlink_to("fixtures")
    tracked = {"fixtures/junit.xml": ONE, f"j{LATIN_1}.xml": ONE}
    project.start(config(reports="**/j*.xml") | {"junit.in": TWO} | tracked)
    project.write({"lib/junit.xml": junit("edited::here"), "notes/jottings.xml": ONE, "out/june.xml": ONE})
    before = users_files(project)

    for _ in range(2):
        assert project.check().report["current"]["tests_total"] == 2
    assert users_files(project) == before
    assert project.read("out/june.xml") == ONE


def test_a_report_that_a_check_wrote_is_deleted_unless_it_was_edited_since(project):
    project.start(config("mkdir -p out; cp -n junit.in out/$(cat name).xml || :", "out/*.xml"))
    project.write({"junit.in": TWO, "name": "first"})
    project.check()
    project.write({"name": "second"})
    project.check()
    project.write({"name": "third", "out/second.xml": ONE})
    project.check()
    assert sorted(path.name for path in project.root.glob("out/*")) == ["second.xml", "third.xml"]


def test_a_report_that_the_build_wrote_does_not_stop_the_tests(project):
    up_to_date = f"test -e out/junit.xml || {{ {COPY}; }}"
    project.start(config(up_to_date, more=f"[checks.build]\nrun = '{COPY}'\n") | {"junit.in": TWO})
    run = project.check()
    assert run.result == "pass" and "clean worktree" not in run.err


def test_a_tool_that_finds_the_users_own_report_up_to_date_runs_in_a_worktree(project):
    project.start(config(f"test -e out/junit.xml || {{ {COPY}; }}") | {"junit.in": TWO})
    project.write({"out/junit.xml": TWO, "junit.in": ONE})
    assert project.check().names("test-removed") == ["cart::totals"]
    assert project.read("out/junit.xml") == TWO


def test_an_uncommitted_edit_in_a_submodule_is_part_of_the_change(project, tmp_path):
    add_submodule(project, tmp_path, {"junit.in": TWO})
    project.start(config(COPY.replace("junit.in", "lib/junit.in"), more="paths = ['lib']\n"))
    project.write({"lib/junit.in": ONE})
    run = project.check()
    assert (run.names("test-removed"), run.report["uncommitted"]) == (["cart::totals"], True)


def test_line_end_settings_change_no_verdict(project):
    project.commit({"run.bat": b"echo a\r\n", "mixed.bat": b"a\r\nb\n", "notes.txt": "a\n"})
    project.git("update-index", "--assume-unchanged", "run.bat", "mixed.bat")
    project.start(config() | {"junit.in": TWO, ".gitattributes": "*.bat text eol=crlf\n*.txt text eol=lf\n"})
    project.git("update-index", "--no-assume-unchanged", "run.bat", "mixed.bat")
    project.git("config", "core.safecrlf", "true")
    project.write({"run.bat": b"echo a\r\n", "mixed.bat": b"a\r\nb\r\n", "notes.txt": b"b\r\n"})
    assert project.check("--scope", "README.md").names("out-of-scope") == ["notes.txt"]

    project.write({"run.bat": b"echo b\r\n"})
    assert project.check("--scope", "*.txt").names("out-of-scope") == ["run.bat"]


def test_paths_need_not_be_utf_8(tmp_path):
    project = Project(tmp_path / LATIN_1)
    run = "mkdir -p out; cat caf*.in > out/junit.xml"
    project.start(config(run, more=f"rerun = '{run} # {{tests}}'\n") | {f"{LATIN_1}.in": ONE, "other": "a"})
    project.write({f"{LATIN_1}.in": junit("cart::adds fail"), "other": "b"})
    assert project.check().finding("test-failing")["items"][0]["culprits"] == ["caf\ufffd.in"]


def test_a_second_gate_waits_for_the_first(project, tmp_path):
    hold = f'if [ -n "${{FIRST:-}}" ]; then echo 1 > {tmp_path}/in; until [ -e {tmp_path}/go ]; do sleep 0.05; done; fi'
    project.start(config(f"{COPY}; {hold}") | {"junit.in": TWO})
    project.check()
    with started(project, FIRST="1") as first:
        wait_for(tmp_path / "in", first)
        with started(project) as second:
            said = second.stderr.readline()
            (tmp_path / "go").touch()
            assert b"Waiting for another gate" in said
            assert (first.wait(), second.wait()) == (0, 0)


def test_a_gate_that_a_check_starts_does_not_wait_for_itself(project):
    inner = "[checks.inner]\nrun = 'true'\n"
    outer = "[checks.outer]\nrun = 'baseline-gate check --config inner.toml'\ntimeout = 120\n"
    project.start({"inner.toml": inner, "baseline-gate.toml": outer})
    assert project.check().result == "pass"


@pytest.mark.parametrize(("change", "code"), [(TWO, 0), (ONE, 1)], ids=["ship", "hold"])
def test_a_closed_pipe_leaves_the_exit_code_and_the_report(project, change, code):
    project.start(config() | {"junit.in": TWO})
    project.write({"junit.in": change})
    reader, writer = os.pipe()
    os.close(reader)
    command = [GATE, "check", "--report", "out/report.json"]
    done = subprocess.run(command, cwd=project.root, env=environment(), stdout=writer, stderr=writer)
    os.close(writer)
    assert done.returncode == code
    assert '"result"' in project.read("out/report.json")


def test_a_full_disk_is_named_and_gives_no_verdict(project, tmp_path):
    small = tmp_path / "small"
    small.mkdir()
    mount = f"mount -t tmpfs -o size=2m tmpfs {small}"
    if subprocess.run(["unshare", "-rm", "sh", "-c", mount], capture_output=True).returncode:
        pytest.skip("needs a mount namespace")
    project.start(
        config(f"if [ -e big ]; then head -c 9000000 /dev/zero > $TMPDIR/big; fi; {COPY}") | {"junit.in": TWO}
    )
    project.write({"big": ""})
    command = ["unshare", "-rm", "sh", "-c", f"{mount}; exec {GATE} check"]
    done = subprocess.run(command, cwd=project.root, env=environment(TMPDIR=str(small)), capture_output=True, text=True)
    assert done.returncode == 2
    assert f"The disk that holds {small} is full" in done.stdout


def test_a_killed_gate_takes_its_commands_along_and_the_next_run_clears_up(project, tmp_path):
    add_submodule(project, tmp_path, {"README": ""})
    hang = f'if [ -n "${{HANG:-}}" ]; then setsid sleep 300 & echo $! > {tmp_path}/pid; wait; fi'
    project.start(config(f"{hang}; {COPY}") | {"junit.in": TWO})
    (tmp_path / "tmp").mkdir()
    with started(project, HANG="1", TMPDIR=str(tmp_path / "tmp")) as gate:
        wait_for(tmp_path / "pid", gate)
        gate.kill()
    daemon, deadline = Path("/proc", (tmp_path / "pid").read_text().strip()), time.monotonic() + 30
    while daemon.exists():
        assert time.monotonic() < deadline
        time.sleep(0.02)

    assert project.check().result == "pass"
    assert [len(project.git("-C", folder, "worktree", "list").splitlines()) for folder in (".", "lib")] == [1, 1]
    assert list((tmp_path / "tmp").iterdir()) == []


def test_killing_the_gate_at_random_moments_changes_none_of_the_users_files(project, tmp_path):
    files = config(reports="**/j*.xml", more=f"rerun = '{COPY} # {{tests}}'\n") | {"junit.in": TWO}
    project.start(files | {".gitignore": "out/\n*.local\njobs.xml\n", "staged": "0", "unstaged": "0"})
    project.write({"staged": "1", "added": "1"})
    project.git("add", "staged", "added")
    project.write({"staged": "2", "unstaged": "1", "junit.in": junit("cart::adds", "cart::totals fail")})
    project.write({"untracked": "1", "jottings.xml": ONE, "settings.local": "1", "jobs.xml": ONE})
    before = users_files(project)

    def run(delay=None, number=None):
        """Returns the seconds that it ran, and its exit code."""
        command, env = [GATE, "check", "--fresh"], environment(TMPDIR=str(tmp_path))
        with subprocess.Popen(
            command, cwd=project.root, env=env, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
        ) as gate:
            launched = time.monotonic()
            if number:
                time.sleep(delay)
                gate.send_signal(number)
            gate.communicate()
        return time.monotonic() - launched, gate.returncode

    whole, code = run()
    assert code == 1
    seeded, codes = random.Random(14), set()
    for number in (signal.SIGKILL, signal.SIGTERM) * 5:
        codes.add(run(seeded.uniform(0.2, 0.95) * whole, number)[1])
        assert users_files(project) == before
    assert -signal.SIGKILL in codes

    assert project.check().code == 1
    assert len(project.git("worktree", "list").splitlines()) == 1
    assert users_files(project) == before


def test_a_name_is_not_run_as_a_command_and_the_report_gives_the_fix(project, tmp_path):
    name = f"cart::expands[$(touch {tmp_path}/ran)]"
    project.start(config(more=f"rerun = 'sh -c \"{COPY}; : {{tests}}\"'\n") | {"junit.in": junit(name)})
    project.write({"junit.in": junit(f"{name} fail")})
    run = project.check()
    assert (run.result, (tmp_path / "ran").exists()) == ("fail", False)
    assert "outside quotes" in run.out
