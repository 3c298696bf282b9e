"""This package reads and writes time, lengths, speeds and amounts as people say them."""
