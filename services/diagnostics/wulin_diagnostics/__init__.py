"""Explains matches, conversations and playthroughs."""
