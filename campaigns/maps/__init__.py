"""Maps hold zones, walls and the tokens that travel among them."""
