""".NET."""

from baseline_gate.stacks.runner import Runner
from baseline_gate.stacks.stack import Stack

STACK = Stack(
    name="dotnet",
    runners=(Runner(name="dotnet", parametrized=(r"([^\s\[(]+)\(.*[)\]]",), frame=r"at \S"),),  # xUnit and NUnit
)
