"""Correcting a character's numbers by hand."""

LONGEST_NOTES = 10_000
