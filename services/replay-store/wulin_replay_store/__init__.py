"""Folds the log into standings, histories and replays, and seals it."""

from wulin_schemas.old_names import keep_old_names

keep_old_names()
