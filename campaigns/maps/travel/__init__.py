"""Tokens are placed, walk paths and compare routes."""
