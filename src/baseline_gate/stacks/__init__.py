"""All that is particular to one ecosystem."""
