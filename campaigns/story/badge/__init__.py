"""A character's film badge: their medical record, to be printed or shared."""
