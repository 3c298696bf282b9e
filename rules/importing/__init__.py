"""Readers turn the files that people already have into rulesets, spells and characters."""
