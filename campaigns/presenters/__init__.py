"""What a GM or a player may see, as plain values for templates."""
