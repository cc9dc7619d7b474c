"""Golden sets, pinned output, checklists, oracles and the blind rebuild: reading, running and grading."""
