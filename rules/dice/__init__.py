"""Dice expressions, where their faces come from, and what a person types for them."""
