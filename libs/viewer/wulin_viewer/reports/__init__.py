"""The reports of a tournament and of a study. Each is one file that needs no network."""
