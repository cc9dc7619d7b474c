"""The steps that every flow with a checkout shares."""

from baseline_gate.action.checkout import Checkout, open_checkout
from baseline_gate.action.children import install_packages
from baseline_gate.action.job import Job, Target
from baseline_gate.action.statuses import set_pending
from baseline_gate.gate.baseline import Store
from baseline_gate.gate.change import Options, working_tree_change
from baseline_gate.gate.configuration import ConfigChoice
from baseline_gate.gate.flow import Assessment, assess
from baseline_gate.github.baselines import ArtifactStore, NoStore
from baseline_gate.stacks import STACKS


def begin(job: Job, target: Target) -> Checkout:
    """Sets the status to pending, and opens the checkout."""
    set_pending(job, target)
    return open_checkout(job)


def measure(checkout: Checkout, base: str | None, branch: str, options: Options) -> Assessment:
    """Runs the gate's flow on the checkout. `branch` is the one that the base is on."""
    job, inputs = checkout.job, checkout.job.inputs
    # They would annotate every old error in the commands' output, and the runner keeps only a step's first ten.
    for stack in STACKS:
        for owner in stack.environment.problem_matchers:
            job.console.remove_matcher(owner)
    install_packages(job.host, inputs.apt_packages)
    choice = ConfigChoice(
        config=inputs.config,
        build_command=inputs.build_command,
        test_command=inputs.test_command,
        reports=inputs.reports,
    )
    change = working_tree_change(checkout.repo, base, choice, options, untracked=False)
    return assess(change, store_of(checkout, branch))


def store_of(checkout: Checkout, branch: str) -> Store:
    """Where the baselines of a branch are."""
    job = checkout.job
    if not job.runner.offers_artifacts:
        return NoStore()
    return ArtifactStore(job.api, job.artifacts, job.inputs.name, branch, checkout.ancestors)
