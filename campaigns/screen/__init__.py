"""The screen is the page for the whole table, which opens with no sign-in."""
