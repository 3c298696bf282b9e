"""This feature makes a wasteland: its land, what is in it, its dilemma and its picture."""
