"""How much a finding weighs."""

from typing import Literal, get_args

Severity = Literal["critical", "warning", "improvement", "note"]
SEVERITIES: tuple[Severity, ...] = get_args(Severity)  # worst first
Grade = Severity | Literal["off"]  # what a policy can make of a rule
