"""This package finds ways across a map, and ranks them by the real rules."""
