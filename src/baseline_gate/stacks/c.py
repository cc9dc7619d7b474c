"""C and C++."""

from baseline_gate.stacks.stack import Stack

STACK = Stack(
    name="c",
)
