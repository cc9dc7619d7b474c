"""The levels of lints in Cargo.toml."""

from baseline_gate.stacks import loosening
from baseline_gate.stacks.documents import read_toml
from baseline_gate.stacks.settings import Settings, SettingsFile

SETTINGS = Settings(
    files=(SettingsFile(r"Cargo\.toml", read_toml, "cargo"),),
    rules=((r"cargo\.(?:workspace\.)?lints\.\w+\.\w+(?:\.level)?", loosening.downgraded),),
)
