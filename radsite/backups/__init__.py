"""A whole install on SQLite, as one zip archive."""
