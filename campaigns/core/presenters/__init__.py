"""These turn the game into words and figures that several features show."""
