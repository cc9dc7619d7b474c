"""What files export, and which files use it."""
