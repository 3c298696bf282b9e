"""Rulesets, spells and gear as files: the built-in ones, importing, exporting and checking."""
