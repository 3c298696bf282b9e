"""Time, lengths and amounts, read and written as people say them."""
