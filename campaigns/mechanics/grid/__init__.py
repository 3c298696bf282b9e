"""What the displays of the grid mechanics share."""
