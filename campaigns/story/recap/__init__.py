"""A recap tells a stretch of play in Markdown that is safe to hand to players."""
