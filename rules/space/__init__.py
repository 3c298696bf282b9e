"""This package holds maps, zones and walks, and works out who is reached by what."""
