"""An original adventure, as the bytes of a data pack that SDLPAL plays."""
