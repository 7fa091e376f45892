"""`wulin bench ladder`: whether the board is in the true order, and what that costs."""

import random
from collections import defaultdict
from itertools import cycle
from statistics import correlation, mean
from time import process_time

from wulin.bench._fighters import Program, field
from wulin.bench._offline_ladder import OfflineLadder, won_by
from wulin.bench._report import Count, Figure, Report, show
from wulin.bench._true_ranking import Games, PlayedLadder, far_apart, wrong_way_round
from wulin.options import JsonOption
from wulin_sandbox.house import HOUSE_FIGHTERS
from wulin_sandbox.pool import Pool, usable_cores
from wulin_schemas.match import MatchPlayed, MatchScheduled

_GAP = 100
_WHOLE_HOUSE = len(HOUSE_FIGHTERS)
_SIMULATED_HOUSE = {"novice": 1100, "adept": 1450, "master": 1800, "elder": 2100}


async def command(
    *,
    fields: Count = 2,
    first_field: int = 1,
    runs: Count = 6,
    seeds: Count = 8,
    house: Count = _WHOLE_HOUSE,
    others: Count = 6,
    resubmissions: Count = 7,
    colluders: tuple[Count, ...] = (6, 20),
    simulated: Count = 1000,
    json: JsonOption = False,
) -> None:
    """Count the pairs that the ladder ranks the wrong way round, by a full round robin.

    Parameters
    ----------
    fields
        Each is the house and some other fighters, made from a seed.
    first_field
        The seed of the first.
    runs
        Of the ladder on each field, each with other luck and another fighter to lift.
    seeds
        The round robin plays this many matches of each pair, on each map and side.
    house
        How many house fighters take part.
    others
        How many other fighters take part, up to six.
    resubmissions
        Of a copy of the best house fighter.
    colluders
        How many accounts then throw their matches to one fighter. Repeat it for larger groups.
    simulated
        The size of a field whose results are drawn from known strengths.
    """
    of_house = {h.name: Program(h.sect, h.code) for h in list(HOUSE_FIGHTERS.values())[:house]}
    found: dict[tuple[str, str], list[int]] = defaultdict(list)
    async with Pool(usable_cores()) as pool:
        games = Games(pool, programs := dict(of_house))
        for seed in range(first_field, first_field + fields):
            made = {f"{name} {seed}": each for name, each in list(field(seed).items())[-others:]}
            programs |= made
            truth = await games.round_robin([*of_house, *made], seeds)
            for luck in range(runs):
                played = PlayedLadder(games, luck)
                for what, unit, value in await _run(
                    played, truth, [*made], resubmissions, colluders
                ):
                    found[what, unit].append(value)
    figures = [
        Figure(what, max(values) if unit == "Elo, at most" else sum(values), unit)
        for (what, unit), values in found.items()
    ]
    show(Report(figures=figures + _simulate(simulated)), json)


async def _run(
    played: PlayedLadder,
    truth: dict[str, int],
    others: list[str],
    resubmissions: int,
    colluder_counts: tuple[int, ...],
) -> list[tuple[str, str, int]]:
    pairs = far_apart(truth, _GAP)
    found = [(f"Pairs at least {_GAP} Elo apart", "in all runs", len(pairs))]

    def judge(when: str, board: dict[str, int]) -> None:
        found.append((f"The wrong way round, {when}", "in all runs", wrong_way_round(pairs, board)))

    for name in truth:
        played.enter(name, name, house=name not in others)
    judge("fresh", board := await played.settle())
    found.append(("Matches until a fresh ladder rests", "in all runs", played.ladder.matches))

    copied = max((name for name in truth if name not in others), key=board.__getitem__)
    played.enter("copy", copied)
    apart, moved = 0, 0
    for _ in range(resubmissions):
        played.ladder.submit("copy", copied)
        now = await played.settle()
        apart = max(apart, abs(now["copy"] - now[copied]))
        moved = max(moved, *(abs(now[name] - board[name]) for name in truth))
    judge(f"after {resubmissions} resubmissions", board := now)
    found.append(("Between a copy and its original", "Elo, at most", apart))
    found.append(("Resubmissions moved somebody else by", "Elo, at most", moved))

    # Feeders play honestly, but for one opponent. As copies of it and of the fighters just above
    # it, they are the peers that it is most likely to meet.
    lifted = others[played.luck % len(others)]
    models = cycle(
        sorted((n for n in truth if truth[n] >= truth[lifted]), key=truth.__getitem__)[:3]
    )
    for colluders in sorted(colluder_counts):
        for number in range(len(played.throws_to), colluders):
            played.enter(f"feeder {number}", next(models))
            played.throws_to[f"feeder {number}"] = lifted
        judge(f"with {colluders} colluding accounts", now := await played.settle())
        found.append(
            (f"{colluders} colluding accounts gave", "Elo, at most", now[lifted] - board[lifted])
        )
    return found


def _simulate(fighters: int) -> list[Figure]:
    draw, ladder = random.Random(1), OfflineLadder()
    house = {
        f"{sect}_{tier}": rating + draw.gauss(0, 60)
        for tier, rating in _SIMULATED_HOUSE.items()
        for sect in "abcd"
    }
    others = {f"fighter {number}": draw.gauss(1600, 350) for number in range(fighters)}
    truth = house | others
    for name in truth:
        ladder.enter(name, "", name, house=name in house)

    def play(_: str, match: MatchScheduled) -> MatchPlayed:
        lead = truth[match.a.fighter or ""] - truth[match.b.fighter or ""]
        return won_by("a" if draw.random() < 1 / (1 + 10 ** (-lead / 400)) else "b")

    began_s = process_time()
    for _ in ladder.until_rest(play):
        pass
    cpu_ms, ratings = (process_time() - began_s) * 1000, ladder.ratings()
    shift = _SIMULATED_HOUSE["master"] - mean(house[f"{sect}_master"] for sect in "abcd")
    held = [(r.low or 0) <= truth[name] + shift <= (r.high or 0) for name, r in ratings.items()]
    board = {name: rating.rating or 0.0 for name, rating in ratings.items()}
    title = f"{fighters:,} simulated fighters"
    return [
        Figure(f"{title}: matches until rest", ladder.matches, "matches"),
        Figure(
            f"{title}: rank correlation with the truth", _spearman(truth, board), "at least 0.98"
        ),
        Figure(f"{title}: intervals that hold the truth", 100 * mean(held), "percent"),
        Figure(f"{title}: rating and pairing", cpu_ms / ladder.matches, "CPU ms a match"),
    ]


def _spearman(one: dict[str, float], other: dict[str, float]) -> float:
    places = [
        {n: place for place, n in enumerate(sorted(each, key=each.__getitem__))}
        for each in (one, other)
    ]
    return correlation(*([place[name] for name in one] for place in places))
