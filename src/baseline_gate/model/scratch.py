"""The gate's own folder in a project."""

SCRATCH = ".baseline-gate"  # git ignores it; discovered commands write their reports there
PROJECTS = f"{SCRATCH}/projects"  # has a folder for each sub-project's reports


def in_own_project(report: str) -> str:
    """The path that a sub-project's report would have in that project's own folder. Other paths stay as they are."""
    return report.replace(f"{PROJECTS}/", "", 1)
