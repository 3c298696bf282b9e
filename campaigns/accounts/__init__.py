"""Accounts say who can sign in, and who sits in which campaign."""
