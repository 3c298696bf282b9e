"""What mechanics share that look a day's exposure up in a grid of level by time."""
