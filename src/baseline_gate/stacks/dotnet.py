""".NET."""

from baseline_gate.stacks.environment import Environment
from baseline_gate.stacks.runner import Runner
from baseline_gate.stacks.stack import Stack

STACK = Stack(
    name="dotnet",
    runners=(Runner(name="dotnet", parametrized=(r"([^\s\[(]+)\(.*[)\]]",), frame=r"at \S"),),  # xUnit and NUnit
    environment=Environment(build_folders=("bin", "obj"), toolchain_variables=("DOTNET_ROOT",)),
)
