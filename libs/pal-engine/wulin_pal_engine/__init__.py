"""Running an SDLPAL engine that the user has built with our bridge."""
