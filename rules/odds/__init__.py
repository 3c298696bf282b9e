"""This package works out what a plan is likely to do to each character, by the rules of play."""
