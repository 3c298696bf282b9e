"""These readers find characters in tables, Foundry actors and D&D Beyond sheets."""
