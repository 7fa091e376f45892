"""The ladder from version 2 of its rules on. docs/ranking.md explains them.

`results` folds the log, `estimates` rates from that with `fit`, `pairing` chooses the next
matches, and `rounds` makes one event of both. `board` is what those events show.
"""
