"""Reads the tables and spells that people have already written."""
