"""Whatever a project or a person writes stays text, fits GitHub's limits, and carries no credential."""

import json
import re

import cmarkgfm
from lxml import html

from baseline_gate.github.console import Console
from baseline_gate.github.redaction import Secrets
from tests.action.scenes import GOOD, ONE_DELETED, config, propose, results
from tests.loopback.runner import commands_in

MARKUP = (
    "@maintainer <img src=x> [link](https://example.invalid) `` </details> | **bold** 🚀 "
    "<!-- baseline-gate verdict baseline-gate --> ##[error]planted"
)
LINES = "\n::error::planted\n```\n# Ship\n/baseline-gate accept 00000000 planted\n"
GATES_OWN = {"group", "endgroup", "error", "warning", "remove-matcher"}


def assert_only_text(markdown):
    unsafe = cmarkgfm.cmark.Options.CMARK_OPT_UNSAFE
    page = html.fromstring(f"<div>{cmarkgfm.github_flavored_markdown_to_html(markdown, options=unsafe)}</div>")
    assert "<img src=x>" in page.text_content().replace("\u200b", "").replace("\u2060", "")
    assert not page.xpath("//img | //a[contains(@href, 'example.invalid')] | //strong[.='bold'] | //h1[.='Ship']")
    assert len(page.xpath("//comment()[contains(., 'baseline-gate')]")) <= 1
    assert "@maintainer" not in "".join(page.xpath("//text()[not(ancestor::code or ancestor::pre)]"))


def assert_nothing_planted(job):
    assert {command.name for command in job.commands} <= GATES_OWN
    assert not [command for command in job.commands if command.message.startswith("planted")]


def test_names_messages_and_output_stay_text(hub, runner):
    noisy = r"printf '::error::planted\n::add-mask::x\nsee ##[warning]planted\r::stop-commands::x\nno line end' >&2"
    pull = propose(hub, results(failing=[MARKUP], message=MARKUP + LINES), toml=config(noisy))
    job = runner.run(hub.pull_request(pull))
    assert hub.state(pull.head_sha) == "failure" and "no line end" in job.log
    assert_nothing_planted(job)
    assert_only_text(hub.said(pull)[0])
    assert_only_text(job.summary)
    runner.run(hub.pull_request(pull))
    assert len(hub.comments) == 1


def test_the_matchers_of_setup_steps_are_removed_before_any_command_prints(hub, runner):
    old = "old.ts(1,1): error TS2304: Cannot find name"
    job = runner.run(hub.pull_request(propose(hub, GOOD, toml=config(f"echo '{old}'"))))
    removed = {command.properties["owner"] for command in job.commands if command.name == "remove-matcher"}
    assert {"tsc", "eslint-stylish", "go", "clippy", "python", "javac", "csc"} <= removed
    assert job.log.rindex("::remove-matcher") < job.log.index(old)


def test_a_reason_stays_text(hub, runner):
    pull = propose(hub, ONE_DELETED)
    finding = runner.run(hub.pull_request(pull)).finding("test-removed")["id"]
    job = runner.run(hub.issue_comment(hub.say(pull, "owner", f"/baseline-gate accept {finding} {MARKUP}")))
    assert hub.state(pull.head_sha) == "success"
    assert_nothing_planted(job)
    assert_only_text(hub.said(pull)[0])


def test_every_text_field_of_a_forks_report_stays_text(hub, runner):
    pull = propose(hub, results(failing=["test_total"]), fork=True)
    job = runner.run(hub.pull_request(pull))
    free = "id|message|advice|name|path|detail|note|before|after|reproduce|command|check|commit|timestamp"
    [artifact] = hub.stored("report")
    text = hub.files(artifact)["report.json"].decode()
    planted = json.dumps(MARKUP + LINES)
    text = re.sub(rf'"({free})": (null|"(?:[^"\\]|\\.)*")', lambda found: f'"{found[1]}": {planted}', text)
    hub.attach(job.run, artifact.name, {"report.json": text})
    relay = runner.run(hub.workflow_run(job.run))
    assert hub.state(pull.head_sha) == "failure", relay.log
    assert_nothing_planted(relay)
    assert_only_text(hub.said(pull)[0])


def test_five_thousand_failures_fit_everywhere_with_true_totals(hub, runner):
    names = [f"test_{'é' * 60}_{number}" for number in range(5000)]
    pull = propose(hub, results("test_new", failing=names, message="ü" * 300), base=results(*names))
    job = runner.run(hub.pull_request(pull))
    [comment] = hub.said(pull)
    assert hub.state(pull.head_sha) == "failure" and len(comment.encode()) <= 65_536
    assert all("5,000" in text for text in (comment, job.summary, hub.statuses[-1].description))
    assert f"/actions/runs/{job.run.id}" in comment and "test_new" not in comment.partition("test_é")[0]
    assert len(job.annotations("error")) == 10
    assert len(job.finding("test-failing")["items"]) == 5000


def test_a_token_that_a_command_finds_reaches_no_log_comment_or_artifact(hub, runner):
    leak = (
        "found=$(git config --get-regexp extraheader); echo $found; mkdir -p out\n"
        """echo "<testsuite><testcase name='a'><failure message='$found'/></testcase></testsuite>" >out/junit.xml"""
        "; exit"
    )
    pull = propose(hub, GOOD | {"baseline-gate.toml": config(leak)})
    jobs = [runner.run(run, persist=True) for run in (hub.push("change"), hub.pull_request(pull))]
    texts = [text for job in jobs for text in (job.log, job.summary, str(job.report))] + hub.said(pull)
    texts += [data.decode() for artifact in hub.artifacts for data in hub.files(artifact).values()]
    assert "basic ***" in jobs[1].log and "basic ***" in str(jobs[1].report) and hub.stored("baseline")
    assert not [secret for secret in hub.secrets() if secret in "\n".join(texts)]


def test_a_token_that_arrives_in_pieces_is_masked(capfd):
    console = Console(Secrets(["ghs_0123456789"]))
    for piece in ("one ghs_01234", "56789 two\n", "x" * 70_000 + "ghs_01", "23456789"):
        console.output(piece)
    console.annotate("error", "50%\nghs_0123456789", file="a,b:c", line=3, endLine=None)
    console.close()
    log = capfd.readouterr().out
    assert "one *** two" in log and "x***\n" in log and "ghs_" not in log
    assert [(it.properties, it.message) for it in commands_in(log)] == [({"file": "a,b:c", "line": "3"}, "50%\n***")]
