"""What source files hold: comments, definitions, imports and settings."""
