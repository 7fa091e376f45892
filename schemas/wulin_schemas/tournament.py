"""A tournament: opened by the operator, entered until its deadline, then played in rounds."""

import msgspec


class Placing(msgspec.Struct, frozen=True, kw_only=True):
    """A row of the standings. `low` to `high` is the 95% interval of `rating`."""

    entry: str
    rating: int
    low: int
    high: int
    wins: int
    draws: int
    losses: int
