"""A character's medical record, which pages call a film badge, can be printed or shared."""
