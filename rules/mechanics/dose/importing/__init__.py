"""These readers turn the tables of a file into a dose ruleset."""
