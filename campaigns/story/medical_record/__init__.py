"""A character's medical record, which pages call a medical record, can be printed or shared."""
