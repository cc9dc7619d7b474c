"""PHP."""

from baseline_gate.stacks.runner import Runner
from baseline_gate.stacks.stack import Stack

STACK = Stack(
    name="php",
    runners=(Runner(name="phpunit", parametrized=(r"(\w+) with data set .*",)),),
)
