"""A golden set judged in process, by the real grading, sampling and rules. A function stands in for a model."""

from baseline_gate.gate.summary import summarize
from baseline_gate.model.config import Config
from baseline_gate.model.probe_results import Calls, score_bound
from baseline_gate.model.probes import Expectation, Probe
from baseline_gate.model.snapshot import Baseline, CheckResult, Snapshot
from baseline_gate.pairing.comparison import compare
from baseline_gate.probes.grading import grade_run
from baseline_gate.probes.measuring import with_trials
from baseline_gate.probes.results import grade_samples
from baseline_gate.probes.retries import Budget
from baseline_gate.probes.run import Run
from baseline_gate.probes.sampling import Design, Trial, resample
from baseline_gate.rules.facts import Facts

RIGHT, WRONG = Run("ok", 0, allowed_exit=0), Run("leak", 0, allowed_exit=0)
CRASH, LIMITED = Run("", 1, "KeyError: 'x'", allowed_exit=0), Run("", 1, "429: try again later", allowed_exit=0)


def golden_set(size, group="fail"):
    return [Probe(id=f"c{n}", input=str(n), group=group, expects=Expectation(equals="ok")) for n in range(size)]


def slipping(rate, random):
    """A model that is wrong at `rate`: a number, or a function of the probe."""
    return lambda probe: WRONG if random.random() < (rate(probe) if callable(rate) else rate) else RIGHT


def judge_models(probes, base, head, *, stored=None, policy=None, branch_run=False, **keys):
    """The report on a change from the model `base` to `head`. `stored` is the model when the baseline was measured."""
    table = {"kind": "probes", "cases": "cases.jsonl", "run": "bot"} | keys
    config = Config.model_validate({"checks": {"golden": table}, "policy": policy or {}})
    check, models = config.checks["golden"], {"base": base, "head": head}

    def samples(model, probe, runs):
        return [grade_run(probe, model(probe), (), check.score_floor) for _ in range(runs)]

    def draw(side, wanted):
        granted = [trial for trial in wanted if budget.take()]
        for trial in granted:
            trial.samples(side).extend(samples(models[side], trial.probe, 1))
        return bool(granted)

    olds = [grade_samples(probe, samples(stored or base, probe, check.repeat), "cases.jsonl") for probe in probes]
    trials = [
        Trial(probe, samples(head, probe, check.repeat), old, on_base=not branch_run, path="cases.jsonl")
        for probe, old in zip(probes, olds, strict=True)
    ]
    bound = score_bound(config.policy.score_drift, [old.score for old in olds])
    design = Design(
        cases=len(probes), repeat=check.repeat, score_bound=bound, resamples=check.resample > 0, branch_run=branch_run
    )
    budget = Budget(check.resample)
    resample(trials, design, draw)

    empty = CheckResult("golden", "probes", "pass", calls=Calls(len(probes) * check.repeat, budget.spent))
    snapshot = Snapshot("head", "", config, {"golden": with_trials(empty, trials, design)})
    baseline = Baseline("base", "cache", {"golden": CheckResult("golden", "probes", "pass", probes=tuple(olds))})
    facts = Facts(
        pairs=compare(baseline, snapshot, {}),
        baseline=baseline,
        policy=config.policy,
        head_config=config,
        base_config=config,
        branch_run=branch_run,
    )
    return summarize(facts, snapshot)
