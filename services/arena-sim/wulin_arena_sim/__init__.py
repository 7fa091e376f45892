"""Checks code, schedules and plays matches, and runs the ladder."""
