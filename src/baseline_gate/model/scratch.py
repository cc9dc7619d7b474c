"""The gate's own folder in a project."""

SCRATCH = ".baseline-gate"  # git ignores it; discovered commands write their reports there
