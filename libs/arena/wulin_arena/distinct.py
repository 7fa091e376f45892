"""Telling a new game from a repeat, and intervals that repeats do not narrow."""

from hashlib import blake2b
from math import sqrt

import msgspec

from wulin_schemas.combat import Recording

Z_95 = 1.959964


def game_key(recording: Recording) -> int:
    """Equal for matches in which both fighters ask for the same actions, with the same result.

    The digest cannot tell this, since it covers the seed and every damage roll.
    """
    game = recording.a.actions, recording.b.actions, recording.winner, recording.reason
    return int.from_bytes(blake2b(msgspec.json.encode(game), digest_size=8).digest())


def wilson_interval(share: float, games: int) -> tuple[float, float]:
    """The 95% interval of a share that was seen in this many games."""
    z2 = Z_95 * Z_95
    middle = (share * games + z2 / 2) / (games + z2)
    reach = Z_95 * sqrt(share * (1 - share) * games + z2 / 4) / (games + z2)
    return max(0.0, middle - reach), min(1.0, middle + reach)
