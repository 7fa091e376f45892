"""The game as text, for a terminal or a model. Whoever wrote it, it stays text."""
