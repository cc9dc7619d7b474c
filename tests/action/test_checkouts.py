"""What actions/checkout leaves of a private repository: partial clones, Git LFS and submodules."""

import hashlib
import os
import shutil
import subprocess

import pytest

from tests.action.scenes import BASE, ONE_DELETED, config, propose
from tests.loopback import Fault
from tests.loopback.git_http import credential
from tests.loopback.state import REPOSITORY
from tests.support.project import Project, environment
from tests.support.tools import TOOLS, need


def git_of(job, **env):
    """Runs git in the workspace as actions/checkout does, with a token and an address mapping that it does not keep."""
    header = f"http.{job.hub.url}/.extraheader=AUTHORIZATION: basic {credential(job.env['INPUT_GITHUB-TOKEN'])}"
    settings = ["-c", header, "-c", f"url.{job.hub.url}/.insteadOf=git@127.0.0.1:"]

    def git(*args):
        done = subprocess.run(["git", *settings, *args], cwd=job.workspace, env=environment(**env), capture_output=True)
        assert done.returncode == 0, done.stderr
        return done.stdout.decode()

    return git


def fetched(job, *options, **env):
    git = git_of(job, **env)
    git("init", "-q")
    git("remote", "add", "origin", f"{job.hub.url}/{REPOSITORY}")
    git("fetch", "-q", "--depth=1", *options, "origin", job.run.sha)
    return git


def judged(job):
    assert job.start().finish().result != "error", job.log
    return job.rules, (job.report["baseline"] or {}).get("origin")


@pytest.mark.parametrize(("omit", "sparse"), [("blob:none", True), ("blob:none", False), ("tree:0", False)])
def test_a_partial_clone_gets_the_bases_files_and_no_others(hub, runner, project, omit, sparse):
    project.git("config", "uploadpack.allowFilter", "true")
    first = project.commit()
    base = BASE | {"shop/cart.py": "one = 1\n", "media/film.txt": "long", "media/list.txt": "one"}
    pull = propose(hub, ONE_DELETED | {"shop/cart.py": "one = 2\n", "media/list.txt": "two"}, base)
    job = runner.prepare(hub.pull_request(pull), checkout=False)
    git = fetched(job, f"--filter={omit}")
    if sparse:
        git("sparse-checkout", "set", "shop")
    git("checkout", "-q", job.run.sha)

    assert judged(job) == ({"test-removed"}, "measured"), job.log
    missing = git("rev-list", "--objects", "--missing=print", "HEAD")
    assert (f"?{project.git('rev-parse', 'main:media/film.txt')}" in missing) == sparse
    assert first not in git("cat-file", "--batch-all-objects", "--batch-check")
    assert "AUTHORIZATION" not in (job.workspace / ".git/config").read_text()


def test_a_file_outside_a_sparse_checkout_is_fetched_when_the_gate_reads_it(hub, runner, project):
    project.git("config", "uploadpack.allowFilter", "true")
    toml = config(policy="comment-template = 'docs/comment.md.j2'")
    pull = propose(hub, ONE_DELETED, BASE | {"docs/comment.md.j2": "Our own layout"}, toml)
    job = runner.prepare(hub.pull_request(pull), checkout=False)
    git = fetched(job, "--filter=blob:none")
    git("sparse-checkout", "set", "shop")
    git("checkout", "-q", job.run.sha)
    assert judged(job)[0] == {"test-removed"} and hub.said(pull)[0].startswith("Our own layout")


def pointer(hub, text):
    digest = hashlib.sha256(text.encode()).hexdigest()
    hub.lfs[digest] = text.encode()
    return f"version https://git-lfs.github.com/spec/v1\noid sha256:{digest}\nsize {len(text)}\n"


@pytest.fixture
def with_lfs(tmp_path):
    """The environment of a hosted runner, on which Git LFS is switched on for every repository."""
    need("git-lfs/usr/bin/git-lfs")
    env = {"PATH": f"{TOOLS}/git-lfs/usr/bin:{environment()['PATH']}", "GIT_CONFIG_SYSTEM": str(tmp_path / "gitconfig")}
    subprocess.run(["git", "lfs", "install", "--system", "--skip-repo"], env=environment(**env), check=True)
    return env


def lfs_job(hub, runner, tmp_path, with_lfs, *, content, edit=False, local=True):
    """A job whose checkout has the `content` of these files. Its commands note what they find in each."""
    files = {
        "a.bin": pointer(hub, "old a"),
        "b.bin": pointer(hub, "old b"),
        ".gitattributes": "*.bin filter=lfs -text\n",
    }
    note = f'echo "$(head -c 5 a.bin), $(head -c 5 b.bin)" >>{tmp_path}/seen; git status'
    change = ONE_DELETED | ({"a.bin": pointer(hub, "new a")} if edit else {})
    pull = propose(hub, change, BASE | files, config(note, "investigate-seconds = 0"), body="Scope: results.xml, a.bin")
    job = runner.prepare(hub.pull_request(pull), checkout=False)
    git = fetched(job, GIT_LFS_SKIP_SMUDGE="1", **with_lfs)
    git("checkout", "-q", job.run.sha)
    if content and local:
        git("lfs", "install", "--local")
    if content:
        git("lfs", "pull", f"--include={content}")
    os.utime(job.workspace / "b.bin")  # so that git must read it again
    return job


def seen(tmp_path):
    return (tmp_path / "seen").read_text().splitlines()[:2]


@pytest.mark.parametrize(
    ("content", "base", "head"),
    [
        ("", "versi, versi", "versi, versi"),
        ("*", "old a, old b", "new a, old b"),
        ("a.bin", "old a, versi", "new a, versi"),
    ],
    ids=["pointers", "content", "some"],
)
def test_the_base_has_lfs_content_where_the_checkout_has(hub, runner, tmp_path, with_lfs, content, base, head):
    job = lfs_job(hub, runner, tmp_path, with_lfs, content=content, edit=True)
    job.env |= with_lfs
    assert (judged(job), seen(tmp_path)) == (({"test-removed"}, "measured"), [base, head]), job.log
    assert job.called("git").count("lfs_object") == bool(content)
    assert not job.report["uncommitted"] and not (job.workspace / "dev").exists()


def test_a_base_whose_lfs_content_is_out_of_reach_is_no_baseline(hub, runner, tmp_path, with_lfs):
    job = lfs_job(hub, runner, tmp_path, with_lfs, content="*", edit=True)
    job.env |= with_lfs
    hub.faults.append(Fault("lfs_batch", 404))
    assert (job.start().finish().result, job.report["baseline"]) == ("error", None)
    assert "Git LFS files are not available" in job.report["baseline_notes"][-1]


@pytest.mark.parametrize("local", [True, False], ids=["lfs-true", "pulled-by-a-step"])
def test_without_the_program_the_base_gets_the_checkouts_lfs_content(hub, runner, tmp_path, with_lfs, local):
    if shutil.which("git-lfs"):
        pytest.skip("needs a machine without git-lfs")
    job = lfs_job(hub, runner, tmp_path, with_lfs, content="*", local=local)
    assert (judged(job), seen(tmp_path)) == (({"test-removed"}, "measured"), ["old a, old b"] * 2), job.log
    assert not job.report["uncommitted"]


def add_submodule(outer, name, inner, address):
    outer.write({".gitmodules": f'[submodule "{name}"]\npath = {name}\nurl = {address}\n'})
    (outer.root / name).mkdir(exist_ok=True)
    outer.git("update-index", "--add", "--cacheinfo", f"160000,{inner.git('rev-parse', 'HEAD')},{name}")


def test_moved_submodules_with_ssh_addresses_are_fetched_with_the_token(hub, runner, project, tmp_path):
    library, data = hub.libraries["library"], hub.libraries["data"] = Project(tmp_path / "a"), Project(tmp_path / "b")
    for results in (BASE, ONE_DELETED):
        data.commit(results)
        add_submodule(library, "data", data, "git@127.0.0.1:example/data.git")
        library.commit()
        add_submodule(project, "library", library, "git@127.0.0.1:example/library.git")
        if results is BASE:
            project.start({"baseline-gate.toml": config("cp library/data/results.xml .")})
    project.commit()
    job = runner.prepare(hub.pull_request(hub.open_pull()), env={"GIT_SSH_COMMAND": "false"})
    git_of(job)("submodule", "update", "--init", "--recursive", "--depth=1")
    assert judged(job) == ({"test-removed"}, "measured"), job.log
