"""The ladder's scale, with no server: a fighter is rated by its results against the house.

The house's results against itself are in `results.csv`, so that every study has the same scale.
`python -m wulin_sandbox.house.scale` plays them again and writes that file.
"""

import asyncio
import csv
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import combinations
from pathlib import Path

from wulin_arena.ranking.estimates import estimate
from wulin_arena.ranking.fit import STEPS_PER_POINT, Total, fit, standard_error
from wulin_arena.ranking.rules import ranking_rules
from wulin_arena.rulebook import CURRENT
from wulin_arena.tournament.table import Meeting, cross_table
from wulin_sandbox.entrants import Entrant, house_tier
from wulin_sandbox.house import HOUSE_FIGHTERS, STRENGTHS
from wulin_sandbox.pairings import Schedule, play_pairings
from wulin_sandbox.pool import Pool, usable_cores
from wulin_sandbox.version import ENGINE_VERSION
from wulin_schemas.ids import derive_id

RESULTS = Path(__file__).with_name("results.csv")
SCHEDULE = Schedule(maps=list(CURRENT.maps), sets=ranking_rules().most_sets, seed=1)
HOUSE = {name: Entrant(name, each.sect, each.code) for name, each in HOUSE_FIGHTERS.items()}
_CODE = derive_id(ENGINE_VERSION, *(each.code for each in HOUSE.values()))
HEADING = f"# Half points of {4 * SCHEDULE.sets} on each map, for the engine and house code {_CODE}"


class HouseScale:
    """Maps favour sects, so the house is fitted on the maps that are played."""

    def __init__(self, maps: Sequence[str]) -> None:
        matches = 2 * SCHEDULE.sets * len(maps)
        totals = defaultdict(list)
        for row in csv.DictReader(RESULTS.read_text(encoding="utf-8-sig").splitlines()[1:]):
            half_points = sum(int(row[map_key]) for map_key in maps)
            totals[row["first"]].append(Total(row["second"], matches, half_points))
            totals[row["second"]].append(Total(row["first"], matches, 2 * matches - half_points))
        fitted = estimate(
            {name: tuple(each) for name, each in totals.items()}, frozenset(totals), ranking_rules()
        )
        self._strengths = {name: each.strength for name, each in fitted.items()}

    def tiers(self) -> dict[str, int]:
        """The mean rating of each."""
        return {
            tier: round(sum(self._strengths[each] for each in names) / len(names) / STEPS_PER_POINT)
            for tier in STRENGTHS
            for names in [house_tier(tier)]
        }

    def rate(self, label: str, meetings: Iterable[Meeting]) -> tuple[float, float]:
        """A rating and its standard error, in Elo points. The house's are taken as exact."""
        against = cross_table([label, *HOUSE], meetings)[label].items()
        totals = [Total(name, score.matches, score.half_points) for name, score in against]
        distinct = [Total(name, score.matches - score.repeats, 0) for name, score in against]
        strength = fit({label: totals}, fixed=self._strengths)[label]
        error = standard_error(strength, distinct, self._strengths)
        return strength / STEPS_PER_POINT, error / STEPS_PER_POINT


async def measure(pool: Pool, pairs: Iterable[tuple[Entrant, Entrant]]) -> list[str]:
    """The rows of `RESULTS` for these pairs."""
    rows = []
    async for pairing in play_pairings(pool, pairs, SCHEDULE):
        half_points = dict.fromkeys(SCHEDULE.maps, 0)
        for match in pairing.seen_by(pairing.labels[0]):
            half_points[match.setup.map] += int(2 * match.score)
        rows.append(",".join([*pairing.labels, *map(str, half_points.values())]))
    return rows


async def _write_results() -> None:
    async with Pool(usable_cores()) as pool:
        rows = await measure(pool, combinations(HOUSE.values(), 2))
    lines = HEADING, ",".join(["first", "second", *SCHEDULE.maps]), *rows
    RESULTS.write_text("\n".join(lines) + "\n", encoding="utf-8")


if __name__ == "__main__":
    asyncio.run(_write_results())
