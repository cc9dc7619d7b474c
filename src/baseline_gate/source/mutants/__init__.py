"""Finds the mutants of a change. investigate/mutants/ runs them."""
