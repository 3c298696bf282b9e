"""A character's medical record can be printed or shared."""
