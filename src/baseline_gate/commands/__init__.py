"""One short flow for each command."""
