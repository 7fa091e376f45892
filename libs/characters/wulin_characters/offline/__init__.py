"""A story played with no server: the real turn, on a log in memory and a clock of its own."""
