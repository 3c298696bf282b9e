"""NPCs and monsters wait offstage until the party arrives, or the GM brings them on."""
