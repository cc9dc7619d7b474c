"""Pairs tests, diagnostics and paths across two commits."""
