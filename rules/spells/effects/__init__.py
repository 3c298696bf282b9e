"""Each module lists its kinds of effect in `EFFECTS`, which `rules.spells.effect` loads."""
