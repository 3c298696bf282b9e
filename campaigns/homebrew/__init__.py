"""Homebrew is the rulesets, spells and gear that people edit and import."""
