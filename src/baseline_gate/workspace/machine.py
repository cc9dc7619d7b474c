"""Whether a change reaches beyond its tree, into the machine that the base would run on too."""

import re

from baseline_gate.model.config import Config
from baseline_gate.model.diff import Diff
from baseline_gate.workspace.environments import is_manifest
from baseline_gate.workspace.trees import GitTree, manifests

# What sets the machine up before the gate starts: workflows, and the files from which they take tools' versions.
_MACHINE = re.compile(r"^\.github/(?:workflows|actions)/|(?:^|/)\.(?:\w+-version|tool-versions|nvmrc)$")


def taint(base: GitTree, head: GitTree, base_config: Config, diff: Diff) -> str | None:
    """Why a run of the base on this machine would share something of the change, and so excuse nothing."""
    edited = next(filter(_MACHINE.search, diff.paths), None)
    if edited:
        return f"the base would run on a machine that this change's {edited} has set up"
    if not base_config.setup and manifests(base) != manifests(head):
        return "with no `setup`, the base would use this change's dependencies"
    return None


def edits_dependencies(diff: Diff) -> bool:
    return any(map(is_manifest, diff.paths))
