"""C and C++."""

from baseline_gate.stacks.environment import Environment
from baseline_gate.stacks.runner import Runner
from baseline_gate.stacks.stack import Stack

STACK = Stack(
    name="c",
    runners=(Runner(name="googletest", parametrized=(r"(\w+)/\d+",)),),
    environment=Environment(
        build_folders=("build",),
        build_extensions=(".so", ".dylib", ".o", ".a"),
        toolchain_variables=("LD_LIBRARY_PATH", "PKG_CONFIG_PATH"),
    ),
)
