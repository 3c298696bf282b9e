"""The commit is the one path by which a campaign changes."""
