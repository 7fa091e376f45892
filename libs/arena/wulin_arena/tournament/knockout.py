"""The knockout: the best meets the weakest, and the first two can meet only in the final."""

from collections.abc import Sequence

from wulin_schemas.tournament import PairResult
from wulin_schemas.tournament_views import KnockoutTie


def bracket(finalists: Sequence[str], results: Sequence[PairResult]) -> list[list[KnockoutTie]]:
    """The stages up to the first that is undecided. `finalists` are in order, the best first."""
    played = {(result.first, result.second): result for result in results}
    places = [0]
    while len(places) < len(finalists):
        places = [each for place in places for each in (place, 2 * len(places) - 1 - place)]
    stages = []
    while len(places) > 1:
        ties = []
        for pair in zip(places[::2], places[1::2], strict=True):
            second = finalists[max(pair)] if max(pair) < len(finalists) else None
            ties.append(_tie(finalists[min(pair)], second, played))
        stages.append(ties)
        if not all(tie.winner for tie in ties):
            break
        places = [finalists.index(tie.winner) for tie in ties]
    return stages


def final_order(order: Sequence[str], stages: Sequence[Sequence[KnockoutTie]]) -> list[str]:
    """Whoever got further stands higher. Those who got equally far keep their `order`."""
    reached = {
        fighter: number + (fighter == tie.winner)
        for number, ties in enumerate(stages, 1)
        for tie in ties
        for fighter in (tie.first, tie.second)
    }
    return sorted(order, key=lambda fighter: -reached.get(fighter, 0))


def _tie(first: str, second: str | None, played: dict[tuple[str, str], PairResult]) -> KnockoutTie:
    if second is None:
        return KnockoutTie(first=first, second=None, winner=first)
    if (result := played.get((first, second))) is None:
        return KnockoutTie(first=first, second=second)
    return KnockoutTie(
        first=first,
        second=second,
        wins=result.wins,
        draws=result.draws,
        losses=result.losses,
        winner=first if result.wins >= result.losses else second,
    )
