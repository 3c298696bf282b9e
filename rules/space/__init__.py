"""Maps, zones and walks, and who is reached by what."""
