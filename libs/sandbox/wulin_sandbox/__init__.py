"""Runs fighters' JavaScript. `pool.Pool` is the way in; docs/sandbox.md has the design."""
