"""Witnesses: those who sign that they have seen only one history. No I/O."""
