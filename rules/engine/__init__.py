"""The state of a game, and how an action and the passing of time change it."""
