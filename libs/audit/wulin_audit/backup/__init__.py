"""Saving a whole system to one file, and bringing it back."""
