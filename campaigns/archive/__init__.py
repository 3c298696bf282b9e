"""A whole campaign going out, coming in, or going away."""
