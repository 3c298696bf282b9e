"""Exports maps as an adventure, imports one into a campaign, and duplicates a map."""
