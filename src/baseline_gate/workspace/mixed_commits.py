"""Commits that mix the two sides' files. They are on no branch, and the user's index has no part in them."""

from collections.abc import Iterable, Mapping

from baseline_gate.workspace.scratch import temporary
from baseline_gate.workspace.trees import IDENTITY, GitTree

# Fixed, so that the same files are always the same commit.
_STAMP = IDENTITY | dict.fromkeys(("GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"), "@1000000000 +0000")


def mixed_commit(
    start: GitTree, donor: GitTree, paths: Iterable[str], texts: Mapping[str, bytes] | None = None
) -> GitTree:
    """Make a commit of `start`, with `paths` as `donor` has or lacks them. `texts` replace some files' content."""
    repo = start.repo
    rows = []
    for path in sorted(paths, key=lambda path: path in donor.entries):  # removals first: a folder may become a file
        if path in donor.entries:
            mode, _, blob = donor.entries[path].split()
            name = donor.exact_name(path)
        else:
            mode, blob = "0", "0" * len(start.commit)  # which tells git to remove it
            name = start.exact_name(path)
        if texts and path in texts:
            blob = repo.git("hash-object", "-w", "--stdin", stdin=texts[path])
        rows.append(f"{mode} {blob}\t".encode() + name + b"\0")
    with temporary(repo.host) as folder:
        env = {"GIT_INDEX_FILE": str(folder / "index")}
        repo.git("read-tree", start.commit, env=env)
        repo.git("update-index", "-z", "--index-info", env=env, stdin=b"".join(rows))
        tree = repo.git("write-tree", "--missing-ok", env=env)  # or a partial clone would fetch every file
    return GitTree(repo, repo.git("commit-tree", "--no-gpg-sign", "-p", start.commit, "-m", "Trial", tree, env=_STAMP))
