"""Explains matches, conversations and playthroughs."""

from wulin_schemas.old_names import keep_old_names

keep_old_names()
