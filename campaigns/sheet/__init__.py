"""The sheet is a player’s page for one character."""
