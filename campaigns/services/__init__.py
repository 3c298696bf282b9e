"""Everything that writes, but for importing and deleting a whole campaign."""
