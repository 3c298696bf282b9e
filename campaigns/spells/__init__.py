"""Spells are known, cast and kept running."""
