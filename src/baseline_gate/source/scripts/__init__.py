"""The commands behind a check, through scripts and task runners, and how a change loosens them."""
