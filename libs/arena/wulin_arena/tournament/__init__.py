"""Tournaments. docs/tournaments.md explains them."""
