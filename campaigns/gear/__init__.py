"""Gear is given, worn, used and passed on."""
