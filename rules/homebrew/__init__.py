"""This package holds the built-in rules, spells and gear, and exports and merges homebrew."""
