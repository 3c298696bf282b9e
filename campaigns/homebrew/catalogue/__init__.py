"""The catalogue holds the spells and gear that campaigns choose from."""
