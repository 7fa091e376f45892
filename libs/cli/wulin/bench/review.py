"""`wulin bench review`: whether the review finds planted weaknesses, and what it costs."""

import sys
from collections.abc import Callable
from time import process_time

from wulin.bench._report import Count, Figure, Report, Rounds, compare, show
from wulin.bench._weaknesses import HELD_OUT, TUNED_ON, WEAKNESSES, Weakness
from wulin.options import JsonOption
from wulin_arena.diagnose import diagnose
from wulin_arena.review.match import review
from wulin_sandbox.entrants import Entrant, house_tier, map_keys
from wulin_sandbox.gauntlet import Plan, play_gauntlet, play_rounds
from wulin_sandbox.house import HOUSE_FIGHTERS
from wulin_sandbox.pool import Pool, usable_cores
from wulin_schemas.combat import Recording, Setup
from wulin_schemas.gauntlet import ALL_MAPS, Gauntlet


async def command(
    *,
    matches: Count = 64,
    seed: int = 1,
    last: Count | None = None,
    rounds: Rounds = 5,
    json: JsonOption = False,
) -> None:
    """Plant weaknesses in the house's masters, and count how many are ranked first.

    A rank of 0 means that the finding is not among the patterns.

    Parameters
    ----------
    matches
        For each fighter, against the masters on all maps and both sides.
    last
        Plant only this many, from the end of the list. The last five are the held-out ones.
    """
    figures: list[Figure] = []
    chosen = WEAKNESSES[-last:] if last else WEAKNESSES
    async with Pool(usable_cores()) as pool:
        sound = {
            name: await play_gauntlet(pool, _plan(_house(name), matches, seed))
            for name in dict.fromkeys(each.master for each in chosen)
        }
        for title, weaknesses in (("tuned on", TUNED_ON), ("held out", HELD_OUT)):
            ranks = []
            for weakness in filter(chosen.__contains__, weaknesses):
                print(f"{weakness.master} {weakness.what}", file=sys.stderr)
                draft = Entrant(weakness.what, HOUSE_FIGHTERS[weakness.master].sect, weakness.code)
                planted = await play_gauntlet(pool, _plan(draft, matches, seed))
                ranks.append(_rank(weakness, planted))
                figures.append(_figure(weakness, planted, sound[weakness.master]))
            if ranks:
                what = f"Ranked first, of {len(ranks)} {title}"
                figures.append(Figure(what, ranks.count(1), "weaknesses"))
        one_round = _plan(_house(chosen[0].master), 1, seed)
        played = [
            (match.setup, match.recording)
            async for pairs in play_rounds(pool, one_round)
            for match, _ in pairs
        ]
    times = [[_ms_each(fold, played) for fold in (review, diagnose)] for _ in range(rounds)]
    cost = compare("Review a match", "Diagnose it", "ms of CPU", *zip(*times, strict=True))
    show(Report(rows=[cost], figures=figures), json)


def _house(name: str) -> Entrant:
    return Entrant(name, HOUSE_FIGHTERS[name].sect, HOUSE_FIGHTERS[name].code)


def _plan(draft: Entrant, matches: int, seed: int) -> Plan:
    return Plan(
        draft=draft,
        opponents=[_house(name) for name in house_tier("masters")],
        maps=map_keys([ALL_MAPS]),
        sides=("a", "b"),
        matches=matches,
        seed=seed,
    )


def _rank(weakness: Weakness, gauntlet: Gauntlet) -> int:
    found = gauntlet.review.patterns if gauntlet.review else []
    ranks = {(each.key, each.skill): rank for rank, each in enumerate(found, 1)}
    return ranks.get((weakness.key, weakness.skill), 0)


def _figure(weakness: Weakness, planted: Gauntlet, sound: Gauntlet) -> Figure:
    """The sound master shows that the finding is not ranked first anyway."""
    scores = f"score {sound.draft.score:.0f}% to {planted.draft.score:.0f}%"
    return Figure(
        f"{weakness.master} {weakness.what} ({scores})",
        _rank(weakness, planted),
        f"rank of {weakness.key}; {_rank(weakness, sound)} without the weakness",
    )


def _ms_each(
    fold: Callable[[Setup, Recording], object], matches: list[tuple[Setup, Recording]]
) -> float:
    began_s = process_time()
    for match in matches:
        fold(*match)
    return 1000 * (process_time() - began_s) / len(matches)
