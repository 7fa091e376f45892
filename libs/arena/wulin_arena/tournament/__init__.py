"""Tournaments. docs/tournaments.md explains them.

`table` rates any field, on a server or offline. `entity` is a server's tournament, which takes
entries. `rounds` plays it out from there, with the pairs that `pairing` and `knockout` give.
"""
