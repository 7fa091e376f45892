"""Folds the log into standings, histories and replays, and seals it."""
