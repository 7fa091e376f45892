"""Who meets whom before the knockout. In an odd field, one entry sits out each round."""

from collections import Counter
from collections.abc import Sequence

Pair = tuple[str, str]


def round_robin_pairs(field: Sequence[str], number: int) -> list[Pair]:
    """Of round `number`, from 1. One entry keeps its place, and the others rotate."""
    fixed, *moving = [*field] if len(field) % 2 == 0 else ["", *field]
    places = [fixed, *moving[number - 1 :], *moving[: number - 1]]
    return [(places[at], places[-1 - at]) for at in range(len(places) // 2) if places[at]]


def is_paired_by_lot(swiss_round: int) -> bool:
    """Every other round is. If only neighbours met, early luck would never be corrected.

    The ratings of a close field would then drift apart by much more than their intervals.
    """
    return swiss_round % 2 == 1


def swiss_pairs(order: Sequence[str], earlier: Sequence[Pair]) -> list[Pair]:
    """From the top of `order`, each meets the nearest that it has not met. No pair meets twice.

    That is always possible in the first `len(order) // 2` rounds.
    """
    met = {*earlier, *((second, first) for first, second in earlier)}
    waiting = list(order)
    if len(waiting) % 2:
        rounds_played = Counter(first for first, _ in met)
        # The lowest of those who have not sat out yet.
        waiting.remove(max(reversed(waiting), key=rounds_played.__getitem__))
    pairs: list[Pair] = []
    left_over: list[str] = []
    while waiting:
        first = waiting.pop(0)
        if second := next((each for each in waiting if (first, each) not in met), None):
            waiting.remove(second)
            pairs.append((first, second))
        else:
            left_over.append(first)
    # These have all met each other, so each two split the lowest pair that is new to them.
    for one, other in zip(left_over[::2], left_over[1::2], strict=True):
        at, first, second = next(
            (at, first, second)
            for at in reversed(range(len(pairs)))
            for first, second in (pairs[at], pairs[at][::-1])
            if (first, one) not in met and (second, other) not in met
        )
        pairs[at : at + 1] = [(first, one), (second, other)]
    return pairs
