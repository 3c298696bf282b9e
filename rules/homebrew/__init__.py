"""This package holds the built-in rules, spells and gear, and checks and exports homebrew."""
