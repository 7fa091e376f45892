"""`wulin bench arena`: what a decision costs, and how well `wulin fight` uses a second core."""

import asyncio
import contextlib
import importlib
import importlib.util
import io
import resource
import subprocess
import sys
from collections.abc import Awaitable, Callable
from functools import partial
from subprocess import DEVNULL
from time import perf_counter, process_time
from typing import Annotated, Any

import msgspec
from cyclopts import Parameter, validators

from wulin.bench._report import Report, Rounds, compare, show, take_turns
from wulin.options import JsonOption
from wulin_arena.bout import Bout
from wulin_arena.maps import DEFAULT_MAP
from wulin_sandbox.fighter_driver import match_info_json
from wulin_sandbox.house import HOUSE_FIGHTERS
from wulin_sandbox.pool import Pool
from wulin_sandbox.script import Script, random_words
from wulin_sandbox.series import tally_series
from wulin_schemas.combat import Setup

FIGHTER = HOUSE_FIGHTERS["chunyang_novice"]
SETUP = Setup(seed=1, map=DEFAULT_MAP, sect_a=FIGHTER.sect, sect_b=FIGHTER.sect)
MATCHES_PER_ROUND = 200
PEER_GAMES_PER_ROUND = 15
PEER = "kaggle-environments' connectx"
PEER_INSTALL = (
    "pip install --no-deps kaggle-environments==1.33.2 && "
    "pip install jsonschema numpy requests flask"
)
_FIGHT = [sys.executable, "-m", "wulin", "fight", FIGHTER.name, FIGHTER.name, "--json"]
_Measure = Callable[[], Awaitable[float]]


async def command(
    *,
    rounds: Rounds = 5,
    matches: Annotated[int, Parameter(validator=validators.Number(gte=4))] = 2000,
    json: JsonOption = False,
) -> None:
    """Time simple fighters beside kaggle-environments' connectx, and beside two floors.

    Parameters
    ----------
    matches
        The matches of the rows that run whole commands.
    """
    show(await _decisions(rounds, matches) + await _second_core(rounds, matches), json)


async def _decisions(rounds: int, matches: int) -> Report:
    peer = _connectx()
    beside_peer: list[_Measure] = [peer, partial(_whole_command, matches)] if peer else []
    async with Pool(1) as pool:
        await _arena(pool)  # the worker's start is no part of a decision, nor is the peer's import
        ours, floor, *others = await take_turns(
            rounds, partial(_arena, pool), _Floor().measure, *beside_peer
        )
    work, unit = "Simple fighters", "decisions per CPU second"
    rows = []
    if others:
        theirs, whole = others
        rows.append(
            compare(f"{work}, our start-up included", PEER, unit, whole, theirs, at_least=130)
        )
        rows.append(compare(work, PEER, unit, ours, theirs))
    rows += [
        compare(work, "the fighters and their views, no rules", unit, ours, floor, at_least=0.25),
    ]
    return Report(rows=rows, skipped=[] if peer else [f"{PEER}: {PEER_INSTALL}"])


async def _second_core(rounds: int, matches: int) -> Report:
    """Two processes start up twice, so the second row takes a run of two matches off each side."""
    pooled_s, apart_s, *start_ups_s = await take_turns(
        rounds,
        *(partial(_fights_s, count, processes) for count in (matches, 2) for processes in (1, 2)),
    )
    whole = [[matches / s for s in side_s] for side_s in (pooled_s, apart_s)]
    net = [
        [(matches - 2) / (s - min(start_up_s)) for s in side_s]
        for side_s, start_up_s in zip((pooled_s, apart_s), start_ups_s, strict=True)
    ]
    rows = [
        compare(work, "two independent processes", "matches per second", *rates, at_least=0.9)
        for work, rates in (("Two workers", whole), ("Two workers, less start-up", net))
    ]
    return Report(rows=rows)


async def _arena(pool: Pool) -> float:
    """As `wulin fight --matches` plays: sandboxed, recorded, digested and diagnosed."""
    began_s = process_time()
    tally = await tally_series(pool, SETUP, FIGHTER.code, FIGHTER.code, MATCHES_PER_ROUND)
    return (tally.a.decisions + tally.b.decisions) / (tally.cpu_s + process_time() - began_s)


async def _whole_command(matches: int) -> float:
    """All the CPU of one `wulin fight` and its worker."""
    began_s = _ended_children_cpu_s()
    printed = subprocess.check_output([*_FIGHT, f"--matches={matches}", "--workers=1"])
    decisions: int = msgspec.json.decode(printed)["decisions"]
    return decisions / (_ended_children_cpu_s() - began_s)


def _ended_children_cpu_s() -> float:
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    return used.ru_utime + used.ru_stime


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

    async def measure(self) -> float:
        began_s = process_time()
        for _ in range(MATCHES_PER_ROUND):
            self._load()
            for script, view in self._calls:
                script.turn(view)
        return MATCHES_PER_ROUND * len(self._calls) / (process_time() - began_s)

    def _load(self) -> None:
        scene = match_info_json(SETUP.map, SETUP.sect_a, SETUP.sect_b)
        for side, script in enumerate(self._scripts):
            script.load(FIGHTER.code.encode(), scene, random_words(SETUP.seed, side))


def _connectx() -> _Measure | None:
    """It is another game, so this compares harnesses. Its agents take the first open column."""
    if importlib.util.find_spec("kaggle_environments") is None:
        return None
    # It reports each of its other games that cannot load.
    with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO()):
        environment = importlib.import_module("kaggle_environments").make("connectx")

    def first_open_column(observation: Any, _configuration: Any) -> Any:
        return observation.board.index(0)

    async def measure() -> float:
        began_s = process_time()
        games = (environment.run([first_open_column] * 2) for _ in range(PEER_GAMES_PER_ROUND))
        return sum(len(steps) - 1 for steps in games) / (process_time() - began_s)

    return measure


async def _fights_s(matches: int, processes: int) -> float:
    """Whole commands by the wall clock, with two workers among them."""
    share = matches // processes
    fight = [*_FIGHT, f"--matches={share}", f"--workers={2 // processes}"]
    began_s = perf_counter()
    running = [
        await asyncio.create_subprocess_exec(*fight, f"--seed={n * share}", stdout=DEVNULL)
        for n in range(processes)
    ]
    if any([await process.wait() for process in running]):
        raise ChildProcessError("wulin fight failed")
    return perf_counter() - began_s
