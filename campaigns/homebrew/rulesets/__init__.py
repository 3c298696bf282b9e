"""Rulesets are edited, imported and exported, and a campaign can change to another."""
