"""The game as plain Python: no Django, no global randomness and no wall clock."""
