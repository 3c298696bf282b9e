"""Places are the pins on a map, with what is read aloud, found and taken there."""
