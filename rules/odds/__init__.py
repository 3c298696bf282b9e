"""What a plan is likely to do to each character, from the same rules as play."""
