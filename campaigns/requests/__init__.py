"""Requests are what players ask the GM to carry out."""
