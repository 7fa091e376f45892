"""The `wulin tournament` commands, and what only they use."""
