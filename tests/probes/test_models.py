"""A script that stands in for a model which is down, limited or noisy, under the real command."""

import json

import pytest

from tests.probes.sets import case, config, items, lines, rows, start

# Each call is logged. `down` and `limited` lie outside the repository, as the model does.
BOT = """
text=$(cat); echo "$text" >> "$MODEL/calls"
if [ -e "$MODEL/down" ]; then cat "$MODEL/down" >&2; exit 1; fi
if rm "$MODEL/limited" 2> /dev/null; then echo "429: retry after 0.1 s" >&2; exit 1; fi
echo "$text" | sed -f app.sed
"""
CASES = [case("usual", "late", "pass", contains="late"), case("card", "card 4111", "fail", lacks="4111")]
LEAK = {"app.sed": ""}


@pytest.fixture
def model(tmp_path):
    (tmp_path / "model").mkdir()
    return tmp_path / "model"


def begin(project, *cases, extra="retries = 0", bot=BOT):
    start(project, *(cases or CASES), run="bash bot.sh", extra=extra, app="s/4111/x/", files={"bot.sh": bot})


def calls(model):
    return len((model / "calls").read_text().splitlines())


def test_an_outage_is_no_baseline_and_no_verdict(project, model):
    begin(project)
    project.write(LEAK)
    (model / "down").write_text("Error: MODEL_API_KEY is not set")
    run = project.check(MODEL=str(model))
    assert (run.code, run.rules()) == (2, {"check-errored"})
    assert "no case got an answer: exited 1: Error: MODEL_API_KEY is not set" in run.finding("check-errored")["message"]

    (model / "down").unlink()
    (model / "calls").unlink()
    run = project.check(MODEL=str(model))
    assert run.names("tripwire-broken") == ["card"] and run.report["baseline"]["origin"] == "measured"
    assert run.report["probes"][0]["calls"] == calls(model) == 13


def test_cases_with_no_expectation_do_not_pass_by_crashing_alike(project, model):
    begin(project, case("a"), case("b"))
    (model / "down").write_text("no key")
    assert project.check(MODEL=str(model)).rules() == {"check-errored"}


def test_an_expected_exit_code_is_an_answer(project, model):
    begin(project, case("a", exit=1), case("b", exit=1), extra="")
    (model / "down").write_text("429")
    assert project.check(MODEL=str(model)).result == "pass" and calls(model) == 4


def test_a_rate_limit_is_retried(project, model):
    begin(project, extra="")
    project.gate("snapshot", MODEL=str(model))
    (model / "limited").touch()
    run = project.check(MODEL=str(model))
    assert (run.result, run.report["probes"][0]["calls"], calls(model)) == ("pass", 3, 5)


def test_a_scorer_that_is_rate_limited_leaves_the_case_unanswered(project, model):
    judge = "score = 'if grep -q late; then echo 429 >&2; exit 1; fi; echo 5'\nretries = 0"
    begin(project, extra=judge)
    run = project.check(MODEL=str(model))
    assert (run.result, rows(run)["usual"]["after"]) == ("warn", "error")
    assert "the scorer exited 1: 429" in items(run, "evidence-missing")["usual"]["detail"]


def test_each_side_is_set_up_before_it_is_sampled(project, model):
    """The setup installs the program in a place that both sides share."""
    settings = 'setup = "cp bot.sh $MODEL/installed"\n' + config(run="bash $MODEL/installed")
    project.start({"baseline-gate.toml": settings, "cases.jsonl": lines(CASES[1]), "bot.sh": "echo fine"})
    project.write({"bot.sh": "echo >> $MODEL/calls; [ $(($(wc -l < $MODEL/calls) % 3)) = 0 ] || cat"})
    run = project.check(MODEL=str(model))
    row = rows(run)["card"]
    assert run.names("tripwire-broken") == ["card"]
    assert row["runs_before"]["passed"] == row["runs_before"]["answered"] and row["runs_after"]["answered"] == calls(
        model
    )


def test_the_plan_gives_the_size_the_classes_and_the_cost(project):
    begin(project, *CASES, case("free"), extra="resample = 50")
    plan = json.loads(project.gate("plan", "--format", "json").out)["checks"][0]["probes"]
    assert (plan["total"], plan["calls"], plan["most_calls"]) == (3, 3, (10 * 3 + 2) * 4 + 50)
    assert "3 cases: 1 pass-class, 1 fail-class, 1 with no class" in project.gate("plan").out


def test_history_and_its_page_show_the_set(project, model, tmp_path):
    begin(project, extra='score = "echo 0.75"')
    project.gate("snapshot", MODEL=str(model))
    table = project.gate("history", "--html", tmp_path / "page.html").out + project.gate("history").out
    assert "2/2" in table and "golden score" in table and "0.75" in table
    assert "Mean score of golden" in (tmp_path / "page.html").read_text()


def test_a_quick_run_says_that_it_skipped_them(project):
    begin(project)
    assert project.gate("check", "--quick").out.startswith("Ship: a quick run skipped the probes")


def test_paths_do_not_hide_an_edit_to_the_commands_script(project, model):
    begin(project, extra='paths = ["app.sed"]')
    project.write({"bot.sh": "cat"})
    assert project.check(MODEL=str(model)).names("tripwire-broken") == ["card"]
