"""Plays scenario files through the same services as the web pages."""
