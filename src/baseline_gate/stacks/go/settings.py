"""The settings of golangci-lint."""

from baseline_gate.stacks import loosening
from baseline_gate.stacks.documents import read_json_or_yaml, read_toml
from baseline_gate.stacks.settings import ANY_DEPTH, Settings, SettingsFile

_EXCLUSIONS = r"disable|disabled_checks|exclude\w*(?<!default)|skip_(?:dirs|files)|ignore\w*"

SETTINGS = Settings(
    files=(
        SettingsFile(r"\.golangci\.(?:ya?ml|json)", read_json_or_yaml, "golangci"),
        SettingsFile(r"\.golangci\.toml", read_toml, "golangci"),
    ),
    rules=(
        (r"golangci\.linters\.(?:enable|presets)", loosening.shorter),
        (r"golangci\..*\.(?:presets|paths?|text|source|linters)", loosening.longer),
        (rf"golangci{ANY_DEPTH}(?:{_EXCLUSIONS})", loosening.longer),
        (r"golangci\.(?:linters\.disable_all|issues\.new)", loosening.switched_on),
        (r"golangci\.linters\.enable_all", loosening.switched_off),
        (r"golangci\.run\.tests", loosening.disabled),
        (r"golangci\.linters\.default", loosening.below_standard),
        (r"golangci\..*\.(?:threshold|max|min_complexity)", loosening.raised),
    ),
)
