"""The journal tells each action, takes its dice, and can undo it."""
