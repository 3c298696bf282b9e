"""Readers for characters: tables, Foundry actors and D&D Beyond sheets."""
