"""These readers find a ruleset in the tables of a document."""
