"""Small projects whose "test run" copies a prepared report, so that a test's time goes to the gate."""

from xml.sax.saxutils import quoteattr

from baseline_gate.github.api import Api
from baseline_gate.github.faults import RetryPolicy
from baseline_gate.github.transfer import ArtifactClient
from tests.loopback.state import REPOSITORY

COPY = "mkdir -p out && cp results.xml out/junit.xml"
DENIED = {"status": 403, "message": "Resource not accessible by integration"}
SECONDARY = {"status": 403, "message": "You have exceeded a secondary rate limit. Please wait a few minutes."}


def config(before="true", policy=""):
    """`before` is a shell command that runs first."""
    return f"[checks.tests]\nrun = '''{before}\n{COPY}'''\nreports = ['out/junit.xml']\n[policy]\n{policy}\n"


def results(*passing, failing=(), message="assert 1 == 2"):
    failure = f"<failure message={quoteattr(message)}/>"
    cases = [
        f'<testcase classname="suite" name={quoteattr(name)}>{body}</testcase>'
        for names, body in ((passing, ""), (failing, failure))
        for name in names
    ]
    return {"results.xml": f'<testsuite name="suite">{"".join(cases)}</testsuite>'.encode()}


BASE = results("test_add", "test_remove", "test_total")
GOOD = results("test_add", "test_remove", "test_total", "test_discount")
BROKEN = results("test_add", "test_remove", failing=["test_total"])
ONE_DELETED = results("test_add", "test_remove")
TWO_DELETED = results("test_add")


def propose(hub, change, base=None, toml=None, **pull):
    """Commits a base on main and a change on a branch, and opens the pull request."""
    hub.project.start({"baseline-gate.toml": toml or config()} | (BASE if base is None else base))
    hub.project.commit(change)
    return hub.open_pull(**pull)


def commit_on(hub, branch, files, start=None):
    hub.project.git("checkout", "-q", *(["-b", branch, start] if start else [branch]))
    return hub.project.commit(files)


def clients(hub, run, waits=None, **token):
    """The gate's real clients, which note their waits instead of sleeping."""
    retries = RetryPolicy(timeout=1, sleep=([] if waits is None else waits).append)
    secret = hub.token(run, **token)
    return Api(hub.api_url, REPOSITORY, secret, retries), ArtifactClient(hub.api_url, REPOSITORY, secret, retries)
