"""Runs checks, and collects their reports."""
