"""This package holds spells as data, and the kinds of effect that they can have."""
