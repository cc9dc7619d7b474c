"""Java, Kotlin and the other languages of the JVM."""

from baseline_gate.stacks.stack import Stack

STACK = Stack(
    name="jvm",
)
