"""One module per area, each exposing `router(service)`."""
