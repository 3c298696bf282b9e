"""Exposure is logged as stays, damage and intakes."""
