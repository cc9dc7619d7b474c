"""What probes need of Python: the built-in oracle adapter, and a fixed order of hashes."""

ORACLE_ADAPTER = "oracle_adapter.py"  # in this package
ORACLE_COMMAND = '"$(command -v python || echo python3)" "$BASELINE_GATE_ORACLE"'
FIXED_HASHES = {"PYTHONHASHSEED": "0"}
