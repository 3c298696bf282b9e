"""How Radsite is deployed. Nothing here knows about the game."""
