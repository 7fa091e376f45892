"""`wulin bench arena`: what a decision costs, and how well `wulin fight` uses a second core."""

import asyncio
import contextlib
import importlib
import importlib.util
import io
import statistics
import subprocess
import sys
from collections import defaultdict
from collections.abc import Callable
from time import perf_counter, process_time
from typing import Annotated, Any

import msgspec
from cyclopts import Parameter, validators
from rich.console import Console
from rich.table import Table

from wulin_arena.bout import Bout
from wulin_arena.maps import DEFAULT_MAP
from wulin_sandbox.corner import random_words, scenery_json
from wulin_sandbox.house import HOUSE_FIGHTERS
from wulin_sandbox.pool import Pool
from wulin_sandbox.script import Script
from wulin_sandbox.series import tally_series
from wulin_schemas.combat import Setup

FIGHTER = HOUSE_FIGHTERS["chunyang_novice"]
SETUP = Setup(seed=1, map=DEFAULT_MAP, sect_a=FIGHTER.sect, sect_b=FIGHTER.sect)
MATCHES_PER_ROUND = 200
PEER_GAMES_PER_ROUND = 15
PEER_INSTALL = (
    "pip install --no-deps kaggle-environments==1.33.2 && "
    "pip install jsonschema numpy requests flask"
)

Positive = Annotated[int, Parameter(validator=validators.Number(gte=1))]


class Row(msgspec.Struct, frozen=True):
    """`ratio` is the median of each round's own ratio, and `spread` is their range."""

    work: str
    beside: str
    unit: str
    ours: float
    theirs: float
    ratio: float
    spread: tuple[float, float]


async def command(
    *,
    rounds: Positive = 5,
    matches: Annotated[int, Parameter(validator=validators.Number(gte=2))] = 2000,
    json: Annotated[bool, Parameter(negative=())] = False,
) -> None:
    """Time simple fighters beside kaggle-environments' connectx, and beside two floors.

    Parameters
    ----------
    rounds
        How many times to take turns with each baseline.
    matches
        The matches of the two-workers row.
    json
        Print JSON, and nothing else.
    """
    peer, floor = _connectx(), _Floor()
    rates: dict[str, list[float]] = defaultdict(list)
    async with Pool(1) as pool:
        await _arena(pool)  # the worker's start is no part of a decision, nor is the peer's import
        for _ in range(rounds):
            rates["arena"].append(await _arena(pool))
            rates["floor"].append(floor.measure())
            if peer:
                rates["peer"].append(peer())
    for _ in range(rounds):
        rates["pooled"].append(await asyncio.to_thread(_fights, matches, processes=1, workers=2))
        rates["apart"].append(await asyncio.to_thread(_fights, matches, processes=2, workers=1))

    decisions = "decisions per CPU second"
    comparisons = [
        ("Simple fighters", "kaggle-environments' connectx", decisions, "arena", "peer"),
        ("Simple fighters", "the fighters and their views, no rules", decisions, "arena", "floor"),
        ("Two workers", "two independent processes", "matches per second", "pooled", "apart"),
    ]  # fmt: skip
    rows = [
        _row(work, beside, unit, rates[ours], rates[theirs])
        for work, beside, unit, ours, theirs in comparisons
        if rates[theirs]
    ]
    if json:
        print(msgspec.json.encode({"rows": rows}).decode())
    else:
        Console().print(_table(rows))
    if not peer:
        print(f"To compare with connectx too: {PEER_INSTALL}", file=sys.stderr)


async def _arena(pool: Pool) -> float:
    """As `wulin fight --matches` plays: sandboxed, recorded, digested and diagnosed."""
    began_s = process_time()
    tally = await tally_series(pool, SETUP, FIGHTER.code, FIGHTER.code, MATCHES_PER_ROUND)
    return (tally.a.decisions + tally.b.decisions) / (tally.cpu_s + process_time() - began_s)


class _Floor:
    """The same scripts, given a real match's views over and over. Nothing reads the answers."""

    def __init__(self) -> None:
        self._scripts = Script(lambda _: None), Script(lambda _: None)
        self._calls: list[tuple[Script, tuple[int, ...]]] = []
        self._load()
        bout, revisions = Bout(SETUP), [-1, -1]
        while idle := bout.advance():
            for side in idle:
                timers = bout.timers(side) if revisions[side] != bout.field.revision else []
                revisions[side] = bout.field.revision
                script, view = self._scripts[side], (*bout.view(side), *timers)
                self._calls.append((script, view))
                script.turn(view)
                bout.ask(side, script.answer())

    def measure(self) -> float:
        began_s = process_time()
        for _ in range(MATCHES_PER_ROUND):
            self._load()
            for script, view in self._calls:
                script.turn(view)
        return MATCHES_PER_ROUND * len(self._calls) / (process_time() - began_s)

    def _load(self) -> None:
        scene = scenery_json(SETUP.map, SETUP.sect_a, SETUP.sect_b)
        for side, script in enumerate(self._scripts):
            script.load(FIGHTER.code.encode(), scene, random_words(SETUP.seed, side))


def _connectx() -> Callable[[], float] | None:
    """It is another game, so this compares harnesses. Its agents take the first open column."""
    if importlib.util.find_spec("kaggle_environments") is None:
        return None
    # It reports each of its other games that cannot load.
    with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO()):
        environment = importlib.import_module("kaggle_environments").make("connectx")

    def first_open_column(observation: Any, _configuration: Any) -> Any:
        return observation.board.index(0)

    def measure() -> float:
        began_s = process_time()
        games = (environment.run([first_open_column] * 2) for _ in range(PEER_GAMES_PER_ROUND))
        return sum(len(steps) - 1 for steps in games) / (process_time() - began_s)

    return measure


def _fights(matches: int, *, processes: int, workers: int) -> float:
    """Whole commands by the wall clock, with their start-up."""
    share = matches // processes
    fight = [sys.executable, "-m", "wulin", "fight", FIGHTER.name, FIGHTER.name, "--json"]
    fight += [f"--matches={share}", f"--workers={workers}"]
    began_s = perf_counter()
    running = [
        subprocess.Popen([*fight, f"--seed={n * share}"], stdout=subprocess.DEVNULL)
        for n in range(processes)
    ]
    for process in running:
        if process.wait():
            raise ChildProcessError("wulin fight failed")
    return share * processes / (perf_counter() - began_s)


def _row(work: str, beside: str, unit: str, ours: list[float], theirs: list[float]) -> Row:
    ratios = [mine / other for mine, other in zip(ours, theirs, strict=True)]
    medians = statistics.median(ours), statistics.median(theirs), statistics.median(ratios)
    return Row(work, beside, unit, *medians, (min(ratios), max(ratios)))


def _table(rows: list[Row]) -> Table:
    table = Table("Work", "Beside", "Unit", "Ours", "Theirs", "Ratio", "Range", box=None)
    for row in rows:
        shown = "{:.0f}×".format if row.ratio > 2 else "{:.0%}".format
        table.add_row(
            *(row.work, row.beside, row.unit, f"{row.ours:,.0f}", f"{row.theirs:,.0f}"),
            *(shown(row.ratio), "–".join(map(shown, row.spread))),
        )
    return table
