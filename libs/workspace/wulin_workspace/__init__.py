"""A folder in which a terminal agent plays: we type into its PTY, and it writes files."""
