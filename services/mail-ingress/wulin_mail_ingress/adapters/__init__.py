"""The two doors, and DNS."""
