"""Go."""

from baseline_gate.stacks.stack import Stack

STACK = Stack(
    name="go",
)
