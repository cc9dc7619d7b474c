"""All that is particular to an ecosystem. A new stack is one module and one row of `STACKS`.

Every command imports this package, so a stack loads its discovery and its grammar only when they are used.
"""

from baseline_gate.stacks import c, common, dart, dotnet, elixir, go, jvm, node, php, python, ruby, rust, swift
from baseline_gate.stacks.stack import Stack

# Discovered checks and workflow steps come in this order.
STACKS: list[Stack] = [
    python.STACK,
    node.STACK,
    go.STACK,
    rust.STACK,
    jvm.STACK,
    dotnet.STACK,
    ruby.STACK,
    php.STACK,
    c.STACK,
    swift.STACK,
    dart.STACK,
    elixir.STACK,
    common.STACK,
]
