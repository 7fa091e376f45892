"""Running an agent on a PTY and typing to it. Nothing here knows the game."""
