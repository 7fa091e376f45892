"""`wulin audit witness`: cosigning a server's checkpoints."""
