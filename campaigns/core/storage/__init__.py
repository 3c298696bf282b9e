"""Storage turns database rows into the engine’s values, and back."""
