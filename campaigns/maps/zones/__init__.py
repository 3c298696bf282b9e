"""Zones are the areas, sources, shelters and obstacles of a game."""
