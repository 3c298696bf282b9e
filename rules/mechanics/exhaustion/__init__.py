"""Radiation as exhaustion, with 5e's advantage, critical failures and poison damage."""
