"""Finding the passages of earlier letters that bear on a new one, by their words alone."""
