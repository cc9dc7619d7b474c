"""Git, the shell, and the checkouts that commands run in."""
