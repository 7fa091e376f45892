"""One module per benchmark, each exposing `command`."""
