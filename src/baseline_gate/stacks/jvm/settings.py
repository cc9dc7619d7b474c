"""The settings of detekt."""

from baseline_gate.stacks import loosening
from baseline_gate.stacks.documents import read_yaml
from baseline_gate.stacks.settings import Settings, SettingsFile

SETTINGS = Settings(
    files=(SettingsFile(r"detekt[\w.-]*\.ya?ml", read_yaml, "detekt"),),
    rules=(
        (r"detekt\..*\.(?:active|enabled)", loosening.disabled),
        (r"detekt\..*\.(?:excludes?|ignoreannotated)", loosening.longer),
        (r"detekt\..*\.(?:maxissues|threshold|max)", loosening.raised),
        (r"detekt\.config\.warningsaserrors", loosening.switched_off),
    ),
)
