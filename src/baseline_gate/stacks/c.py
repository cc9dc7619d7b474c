"""C and C++."""

from baseline_gate.stacks.runner import Runner
from baseline_gate.stacks.stack import Stack

STACK = Stack(
    name="c",
    runners=(Runner(name="googletest", parametrized=(r"(\w+)/\d+",)),),
)
