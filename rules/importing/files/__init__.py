"""These readers turn the bytes of a file into tables."""
