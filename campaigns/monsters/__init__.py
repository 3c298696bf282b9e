"""Monsters glow and attack."""
