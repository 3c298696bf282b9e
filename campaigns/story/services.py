"""These are the limits of chapters and notes."""

MOST_PASSAGES = 5000
LONGEST_NAME = 80
LONGEST_NOTE = 4000
GONE = "That has been deleted from the journal."
