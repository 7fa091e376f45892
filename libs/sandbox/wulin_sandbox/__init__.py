"""Runs fighters' JavaScript. `pool.Pool` is the way in; docs/sandbox.md has the design."""

from wulin_schemas.old_names import keep_old_names

keep_old_names()
