"""The engine holds the state of a game, which actions and the passing of time change."""
