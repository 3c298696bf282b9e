"""These readers find spells in Markdown, JSON and tables."""
