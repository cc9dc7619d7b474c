"""The one flow that every command and event calls, the choice of baseline, and the store."""
