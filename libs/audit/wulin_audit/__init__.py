"""Seals, exports and their verification; exploring, saving and restoring the log."""
