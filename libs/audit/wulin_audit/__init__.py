"""Seals, exports and their verification; exploring, saving and restoring the log."""

from wulin_schemas.old_names import keep_old_names

keep_old_names()
