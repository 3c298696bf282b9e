"""A stretch of play as Markdown that is safe to hand to players."""
