"""This package reads a D&D Beyond sheet."""
