"""`wulin bench pal`: the demo's walkthrough beside real time, and replays of random runs."""

import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import Annotated

from cyclopts import Parameter, validators

from wulin.bench._report import Figure, Report, Rounds, compare, show
from wulin.client import Client
from wulin.local.folder import DataFolder
from wulin.local.system import free_ports, run_system
from wulin.options import Flag, JsonOption
from wulin.pal.attaching import WALKTHROUGH, write_demo
from wulin.pal.history import replay_record
from wulin.pal.options import EngineOption
from wulin_client.paladin import Playthrough
from wulin_pal_engine.installation import Installation
from wulin_pal_engine.session import Divergence
from wulin_paladin.commands import script_lines
from wulin_paladin.demo.random_player import next_command
from wulin_schemas.problems import Refusal

SERVICES = ["gateway", "pal-bridge-proxy", "diagnostics", "replay-store"]
RANDOM_COMMANDS = 1000


async def command(
    *,
    rounds: Rounds = 7,
    real_time: Flag = False,
    random_runs: Annotated[int, Parameter(validator=validators.Number(gte=0))] = 0,
    engine: EngineOption = None,
    json: JsonOption = False,
) -> None:
    """Time the demo's walkthrough through the gateway, with every command logged.

    Parameters
    ----------
    rounds
        How many walkthroughs, each with another seed.
    real_time
        Measure the baseline too, by playing it with fast-forward off, and not by the game's clock.
    random_runs
        Also play this many runs of 1,000 random commands, and replay each.
    """
    if engine is None:
        return show(Report(skipped=["the SDLPAL walkthrough: WULIN_SDLPAL names no engine"]), json)
    async with _system(engine) as (server, installation):
        await _walk_through(server, seed=0)  # the services' first requests load code
        times = []
        for seed in range(1, rounds + 1):
            wall_s, game_s = await _walk_through(server, seed)
            real_s = (await _walk_through(server, seed, fast=False))[0] if real_time else game_s
            times.append((wall_s, real_s))
        identical = [await _replays_alike(server, installation, n) for n in range(random_runs)]
    show(_report(times, identical), json)
    return None if all(identical) else sys.exit(1)


@asynccontextmanager
async def _system(engine: Path) -> AsyncIterator[tuple[str, Installation]]:
    with TemporaryDirectory() as scratch:
        write_demo(game := Path(scratch) / "game")
        installation = Installation.at(engine, game)
        [port] = free_ports(1)
        settings = {
            "WULIN_SDLPAL": str(installation.engine),
            "WULIN_PAL_DATA": str(game),
            "WULIN_HTTP_PORT": str(port),
            "WULIN_RATE_LIMITS": "false",
            "WULIN_PAL_WINDOW": "false",
            "WULIN_PAL_OPERATOR_ONLY": "false",
            "TMPDIR": scratch,
        }
        async with run_system(DataFolder(Path(scratch) / "wulin"), SERVICES, settings):
            yield f"http://127.0.0.1:{port}", installation


async def _walk_through(server: str, seed: int, *, fast: bool = True) -> tuple[float, float]:
    """Seconds by the wall clock from the first command to the last reply, and by the game's."""
    async with Client(server) as wulin:
        game = await Playthrough.start(wulin, "walkthrough", seed)
        await game.do(f"fast-forward {'on' if fast else 'off'}")
        began_s = perf_counter()
        for line in script_lines(WALKTHROUGH.read_text(encoding="utf-8").splitlines()):
            if (reply := await game.do(line)).status != "done":
                raise Refusal("walkthrough_failed", f"Seed {seed}, {line!r}: {reply.detail}")
        wall_s = perf_counter() - began_s
        await game.stop()
        return wall_s, (await game.diagnosis()).playthrough.clock_ms / 1000


async def _replays_alike(server: str, installation: Installation, seed: int) -> bool:
    random = Random(seed)
    async with Client(server) as wulin:
        game = await Playthrough.start(wulin, "random", seed)
        seen = None
        for _ in range(RANDOM_COMMANDS):
            seen = seen or (await game.do("look")).observation
            assert seen
            seen = (await game.do(next_command(random, seen))).observation
        await game.stop()
        try:
            return await replay_record(game, installation) == RANDOM_COMMANDS
        except Divergence as divergence:
            print(f"Seed {seed}: {divergence}", file=sys.stderr)
            return False


def _report(times: list[tuple[float, float]], identical: list[bool]) -> Report:
    ours, theirs = ([60 / spent_s for spent_s in column] for column in zip(*times, strict=True))
    work = "The SDLPAL walkthrough with logging on"
    row = compare(work, "real time", "walkthroughs per minute", ours, theirs, at_least=100)
    runs = f"of {len(identical)} random runs of {RANDOM_COMMANDS:,} commands"
    figures = [Figure("Replayed identically", sum(identical), runs)] if identical else []
    return Report(rows=[row], figures=figures)
