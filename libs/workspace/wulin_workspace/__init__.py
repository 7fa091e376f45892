"""A folder in which a terminal agent plays: we type into its PTY, and it writes files."""

from wulin_schemas.old_names import keep_old_names

keep_old_names()
