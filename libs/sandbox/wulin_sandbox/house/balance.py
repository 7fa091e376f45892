"""Measures the house fighters against their targets: `python -m wulin_sandbox.house.balance`."""

import asyncio
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations, cycle, islice, pairwise, product

import cyclopts

from wulin_arena.bout import A, B
from wulin_arena.maps import DEFAULT_MAP, MAPS
from wulin_arena.sects import SECTS
from wulin_sandbox.house import HOUSE_FIGHTERS, STRENGTHS
from wulin_sandbox.pool import Pool, usable_cores
from wulin_sandbox.series import play_series
from wulin_schemas.combat import Setup

MIRROR_PERCENT = (46, 54)
STRONGER_PERCENT = (75, 100)
SECT_PERCENT = (35, 65)
ELDER_PERCENT = (70, 100)
ELDER_CPU_PERCENT = (0, 600)

# The elders are measured against all the masters, in `elder_rows`.
_BELOW_ELDER = STRENGTHS[: STRENGTHS.index("elder")]


@dataclass(frozen=True)
class Row:
    """One measure for every sect, in percent, and the bounds that it should keep within."""

    title: str
    percent: dict[str, float]
    target: tuple[int, int] | None = None

    @property
    def on_target(self) -> bool:
        low, high = self.target or (0, 100)
        return all(low <= percent <= high for percent in self.percent.values())


async def duel(pool: Pool, a: str, b: str, seeds: int, map_key: str) -> tuple[int, int]:
    """The wins of each of two house fighters, over the seeds from 0."""
    first, second = HOUSE_FIGHTERS[a], HOUSE_FIGHTERS[b]
    setup = Setup(seed=0, map=map_key, sect_a=first.sect, sect_b=second.sect)
    series = await play_series(pool, setup, first.code, second.code, matches=seeds)
    return series.wins.a, series.wins.b


async def mirror_row(pool: Pool, strength: str, seeds: int, map_key: str) -> Row:
    percent = {}
    for sect in SECTS:
        a, b = await duel(pool, f"{sect}_{strength}", f"{sect}_{strength}", seeds, map_key)
        percent[sect] = 100 * a / (a + b) if a + b else 50
    return Row(
        f"Side a's share of the {strength}'s decided mirror matches", percent, MIRROR_PERCENT
    )


async def strength_rows(pool: Pool, seeds: int, map_key: str) -> list[Row]:
    rows = []
    for weaker, stronger in pairwise(_BELOW_ELDER):
        percent = {}
        for sect in SECTS:
            wins, _ = await duel(pool, f"{sect}_{stronger}", f"{sect}_{weaker}", seeds, map_key)
            percent[sect] = 100 * wins / seeds
        rows.append(Row(f"The {stronger} beats its own {weaker}", percent, STRONGER_PERCENT))
    return rows


async def sect_rows(pool: Pool, seeds: int, map_key: str) -> list[Row]:
    """Each master against the other three together, and then against each of them."""
    wins: dict[tuple[str, str], int] = {}
    for a, b in combinations(SECTS, 2):
        wins[a, b], wins[b, a] = await duel(pool, f"{a}_master", f"{b}_master", seeds, map_key)
    against = {
        rival: {sect: 100 * wins[sect, rival] / seeds for sect in SECTS if sect != rival}
        for rival in SECTS
    }
    together = {
        sect: sum(row.get(sect, 0) for row in against.values()) / (len(SECTS) - 1) for sect in SECTS
    }
    return [
        Row("The master beats the other masters", together, SECT_PERCENT),
        *(Row(f"The master beats `{rival}_master`", row) for rival, row in against.items()),
    ]


async def elder_rows(pool: Pool, seeds: int) -> list[Row]:
    """Each seed is one match. They go round the masters, the maps and the two sides."""
    wins, cpu = {}, {}
    meetings = list(islice(cycle(product((A, B), MAPS, SECTS)), seeds))
    for sect in SECTS:
        results = await asyncio.gather(
            *(_meet_master(pool, sect, seed, *meeting) for seed, meeting in enumerate(meetings))
        )
        won, own_us, masters_us = map(sum, zip(*results, strict=True))
        wins[sect], cpu[sect] = 100 * won / seeds, 100 * own_us / masters_us
    return [
        Row("The elder beats the masters, on all maps and both sides", wins, ELDER_PERCENT),
        Row("Its CPU in those matches, against theirs", cpu, ELDER_CPU_PERCENT),
    ]


async def _meet_master(
    pool: Pool, sect: str, seed: int, side: int, map_key: str, rival: str
) -> tuple[bool, int, int]:
    """Whether the elder won, its CPU, and the master's."""
    elder, master = HOUSE_FIGHTERS[f"{sect}_elder"], HOUSE_FIGHTERS[f"{rival}_master"]
    a, b = (elder, master) if side == A else (master, elder)
    setup = Setup(seed=seed, map=map_key, sect_a=a.sect, sect_b=b.sect)
    played = await pool.play(setup, a.code, b.code)
    won = played.recording.winner == "ab"[side]
    return won, played.conduct[side].cpu_us, played.conduct[1 - side].cpu_us


def markdown(rows: list[Row]) -> Iterator[str]:
    yield f"| Percent | {' | '.join(SECTS)} | Target |"
    yield "|---" * (len(SECTS) + 2) + "|"
    for row in rows:
        cells = [f"{row.percent[sect]:.1f}" if sect in row.percent else "" for sect in SECTS]
        target = "{}–{}".format(*row.target) if row.target else ""
        verdict = "" if row.on_target else " MISSED"
        yield f"| {row.title} | {' | '.join(cells)} | {target}{verdict} |"


async def main(*, seeds: int = 1000, map: str = DEFAULT_MAP, workers: int | None = None) -> int:
    """Print the balance table, and exit 1 if a figure misses its target."""
    async with Pool(workers or usable_cores()) as pool:
        rows = [await mirror_row(pool, strength, seeds, map) for strength in _BELOW_ELDER]
        rows += await strength_rows(pool, seeds, map)
        rows += await sect_rows(pool, seeds, map)
        rows += await elder_rows(pool, seeds)
    print(*markdown(rows), sep="\n")
    return 0 if all(row.on_target for row in rows) else 1


if __name__ == "__main__":
    raise SystemExit(cyclopts.run(main))
