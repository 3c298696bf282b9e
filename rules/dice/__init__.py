"""This package reads dice expressions, and gets their faces from the app or from a person."""
