"""Posts Markdown to a Discord channel through its webhook."""
