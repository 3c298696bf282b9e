"""Backs up and restores a whole install on SQLite, as one zip archive."""
