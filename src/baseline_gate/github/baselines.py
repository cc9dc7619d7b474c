"""Baselines stored as artifacts. Anyone's fork can upload one of any name, so each must prove where it came from."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from baseline_gate.formats.snapshot_file import load_snapshot
from baseline_gate.github.api import Api
from baseline_gate.github.archive import BASELINE, opened
from baseline_gate.github.transfer import ArtifactClient
from baseline_gate.github.values import Artifact
from baseline_gate.model.errors import GateError
from baseline_gate.model.snapshot import Origin, Snapshot

TRUSTED_EVENTS = ("push", "schedule", "workflow_dispatch")
MOST_OF_ONE_NAME = 1000
MOST_RECENT = 500
MOST_RUNS = 10  # each costs a call


@dataclass(slots=True)
class ArtifactStore:
    """Finds the baselines that trusted runs on one branch stored."""

    api: Api
    transfer: ArtifactClient
    gate: str
    branch: str  # whose runs are trusted
    ancestors: Callable[[str], Sequence[str]]  # strict ones, nearest first
    origin: Origin = "artifact"

    def exact(self, commit: str) -> Snapshot | None:
        named = self.api.artifacts(BASELINE.name(self.gate, commit), MOST_OF_ONE_NAME)
        if not named:
            return None
        plausible = [artifact for artifact in named if self._commit_of(artifact) == commit]
        # A re-run's artifact can have the lower id, so the time decides.
        plausible.sort(key=lambda artifact: (not artifact.expired, artifact.created), reverse=True)
        artifact = self._first_trusted(plausible)
        if artifact:
            return self._load(artifact, commit)
        raise GateError(
            f"An artifact named as the baseline of {commit[:7]} was ignored: "
            f"it does not come from a push to {self.branch or 'a branch'} in this repository."
        )

    def nearest(self, commit: str) -> Snapshot | None:
        commits = {}
        for artifact in self.api.artifacts(None, MOST_RECENT):
            measured = self._commit_of(artifact)
            if measured and not artifact.expired:
                commits[artifact] = measured
        if all(measured == commit for measured in commits.values()):  # which spares fetching the ancestors
            return None
        distance = {ancestor: steps for steps, ancestor in enumerate(self.ancestors(commit))}
        plausible = [artifact for artifact, measured in commits.items() if measured in distance]
        plausible.sort(key=lambda artifact: (-distance[commits[artifact]], artifact.created), reverse=True)
        nearest = self._first_trusted(plausible)
        return self._load(nearest, commits[nearest]) if nearest else None

    def keep(self, snapshot: Snapshot) -> None:
        """Stores nothing: no later run would trust a base that a pull request's run measured."""

    def _commit_of(self, artifact: Artifact) -> str | None:
        """The commit that this is a baseline of, as far as the listing can tell."""
        provenance = artifact.provenance
        if (
            provenance is None
            or provenance.head_repository != provenance.repository
            or provenance.branch != self.branch
        ):
            return None
        return provenance.commit if artifact.name == BASELINE.name(self.gate, provenance.commit) else None

    def _first_trusted(self, artifacts: Sequence[Artifact]) -> Artifact | None:
        for artifact in artifacts[:MOST_RUNS]:
            if artifact.provenance and self.api.run(artifact.provenance.run).event in TRUSTED_EVENTS:
                return artifact
        return None

    def _load(self, artifact: Artifact, commit: str) -> Snapshot:
        with opened(BASELINE, self.transfer.download(BASELINE, artifact)) as stream:
            snapshot = load_snapshot(stream, f"the baseline artifact of {commit[:7]}")
        if snapshot.commit != commit:
            raise GateError(f"The baseline artifact of {commit[:7]} holds the snapshot of another commit.")
        return snapshot


class NoStore:
    """Stands in where GitHub offers no artifacts."""

    origin: Origin = "artifact"

    def exact(self, commit: str) -> Snapshot | None:
        raise GateError("GitHub Enterprise Server does not offer the artifacts that baselines are stored in.")

    def nearest(self, commit: str) -> Snapshot | None:
        return None

    def keep(self, snapshot: Snapshot) -> None:
        """There is nowhere to keep it."""
