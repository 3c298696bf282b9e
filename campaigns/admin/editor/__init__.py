"""The ruleset editor: one page that edits the whole document and saves it in one go."""
