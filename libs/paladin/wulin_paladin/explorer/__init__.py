"""A player with no model. It knows the commands, and of the game only what replies tell it."""
