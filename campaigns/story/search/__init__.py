"""The GM reads the journal back by chapter, or searches all of it."""
