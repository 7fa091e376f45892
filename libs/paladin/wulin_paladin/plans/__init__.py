"""How each command becomes key presses, in the same menus that a person uses."""
