"""Ruby."""

from baseline_gate.stacks.environment import Environment
from baseline_gate.stacks.stack import Stack

STACK = Stack(
    name="ruby",
    environment=Environment(manifests=("Gemfile",)),
)
