"""Ways across a map, ranked by the real rules."""
