"""What a test asserts: each claim, how much it asks, and whether it can fail the test."""
