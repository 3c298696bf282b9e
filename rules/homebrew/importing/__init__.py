"""Readers for homebrew as people have already written it."""
