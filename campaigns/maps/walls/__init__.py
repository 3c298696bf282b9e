"""Walls, doors and windows are drawn by hand or brought in from a VTT file."""
