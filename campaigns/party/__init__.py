"""The party is the characters and crowds of a campaign."""
