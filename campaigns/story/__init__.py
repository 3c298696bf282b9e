"""The story is told in chapters, notes, recaps and medical records."""
