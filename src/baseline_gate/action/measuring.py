"""The steps that every flow with a checkout shares."""

from baseline_gate.action.checkout import Checkout, open_checkout
from baseline_gate.action.children import install_packages
from baseline_gate.action.job import Job, Target
from baseline_gate.action.publish import set_status
from baseline_gate.gate.baseline import Store
from baseline_gate.gate.flow import Examination, Request, examine
from baseline_gate.github.baselines import ArtifactStore, NoStore


def begin(job: Job, target: Target) -> Checkout:
    set_status(job, target, "pending", "Comparing with the baseline")
    return open_checkout(job)


def measure(checkout: Checkout, base: str | None, branch: str, *, push: bool = False) -> Examination:
    """`branch` is the one that the base is on."""
    job, inputs = checkout.job, checkout.job.inputs
    install_packages(job.host, inputs.apt_packages)
    request = Request(
        base=base,
        config=inputs.config,
        build_command=inputs.build_command,
        test_command=inputs.test_command,
        reports=inputs.reports,
        committed=True,
        branch_run=push,
    )
    return examine(checkout.repo, request, _store(checkout, branch))


def _store(checkout: Checkout, branch: str) -> Store:
    job = checkout.job
    if not job.runner.offers_artifacts:
        return NoStore()
    return ArtifactStore(job.api, job.transfer, job.inputs.name, branch, checkout.ancestors)
