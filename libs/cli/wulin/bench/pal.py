"""`wulin bench pal`: speed beside real time, the size of replies, resuming, and random replays."""

import statistics
import sys
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import Annotated

import msgspec
from cyclopts import Parameter, validators

from wulin.bench._report import Count, Figure, Report, Rounds, compare, show
from wulin.client import Client
from wulin.local.folder import DataFolder
from wulin.local.system import free_ports, run_system
from wulin.options import Flag, JsonOption
from wulin.pal.engine_setup import WALKTHROUGH, write_demo
from wulin.pal.history import replay_record
from wulin.pal.options import EngineOption
from wulin_client.paladin import Playthrough
from wulin_pal_engine.installation import Installation
from wulin_pal_engine.session import Divergence
from wulin_paladin import game_file
from wulin_paladin.commands import script_lines
from wulin_paladin.demo.random_player import next_command
from wulin_paladin.explorer.exploring import explore
from wulin_schemas.paladin import Reply
from wulin_schemas.problems import Refusal

SERVICES = ["gateway", "pal-bridge-proxy", "diagnostics"]
RANDOM_COMMANDS = 1000
SHORT_GAME_COMMANDS = 50

Runs = Annotated[int, Parameter(validator=validators.Number(gte=0))]


async def command(
    *,
    rounds: Rounds = 7,
    real_time: Flag = False,
    explored: Runs = 1,
    long_game: Count = 5000,
    random_runs: Runs = 0,
    engine: EngineOption = None,
    json: JsonOption = False,
) -> None:
    """Play Chinese Paladin through the gateway, with every command logged.

    Parameters
    ----------
    rounds
        How many walkthroughs, each with another seed, and how many restarts of the server.
    real_time
        Measure the baseline too, by playing it with fast-forward off, and not by the game's clock.
    explored
        Count the tokens of the replies in this many variations of the long adventure.
    long_game
        How many commands the longer of two resumed playthroughs has.
    random_runs
        Also play this many runs of 1,000 random commands, and replay each.
    """
    if engine is None:
        return show(Report(skipped=["the SDLPAL walkthrough: WULIN_SDLPAL names no engine"]), json)
    with TemporaryDirectory() as scratch:
        system = _System(Path(scratch), engine)
        async with system.running() as server:
            report = await _walkthroughs(server, rounds, real_time)
            report += await _explorations(server, explored)
            alike = [await _replays_alike(server, system.game, n) for n in range(random_runs)]
            lengths = (1, long_game, SHORT_GAME_COMMANDS)
            tokens = [await _play_at_random(server, 0, commands) for commands in lengths]
        report += await _resumes(system, tokens, long_game, rounds)
    if alike:
        runs = f"of {len(alike)} random runs of {RANDOM_COMMANDS:,} commands"
        report += Report(figures=[Figure("Replayed identically", sum(alike), runs)])
    show(report, json)
    return None if all(alike) else sys.exit(1)


class _System:
    def __init__(self, scratch: Path, engine: Path) -> None:
        write_demo(folder := scratch / "game")
        # Without its milestones the demo has no ending, so a random player can go on and on.
        (folder / game_file.NAME).unlink()
        self.game = Installation.at(engine, folder)
        self._scratch = scratch

    @asynccontextmanager
    async def running(self, services: Sequence[str] = SERVICES) -> AsyncIterator[str]:
        [port] = free_ports(1)
        settings = {
            "WULIN_SDLPAL": str(self.game.engine),
            "WULIN_PAL_DATA": str(self.game.data),
            "WULIN_HTTP_PORT": str(port),
            "WULIN_RATE_LIMITS": "false",
            "WULIN_PAL_WINDOW": "false",
            "WULIN_PAL_PUBLIC": "false",
            "WULIN_PAL_OPERATOR_ONLY": "false",
            "TMPDIR": str(self._scratch),
        }
        async with run_system(DataFolder(self._scratch / "wulin"), services, settings):
            yield f"http://127.0.0.1:{port}"


class _Listener:
    """Plays on, and keeps the replies to commands."""

    def __init__(self, game: Playthrough) -> None:
        self._game = game
        self.replies: list[Reply] = []

    async def do(self, line: str) -> Reply:
        if (reply := await self._game.do(line)).number:
            self.replies.append(reply)
        return reply


async def _walkthroughs(server: str, rounds: int, real_time: bool) -> Report:
    *_, replies = await _walk_through(server, seed=0)  # the services' first requests load code
    ours, theirs = [], []
    for seed in range(1, rounds + 1):
        wall_s, game_s, _ = await _walk_through(server, seed)
        real_s = (await _walk_through(server, seed, fast=False))[0] if real_time else game_s
        ours.append(60 / wall_s)
        theirs.append(60 / real_s)
    work = "The SDLPAL walkthrough with logging on"
    row = compare(work, "real time", "walkthroughs per minute", ours, theirs, at_least=100)
    return Report(rows=[row], figures=_sizes("the walkthrough", replies))


async def _walk_through(
    server: str, seed: int, *, fast: bool = True
) -> tuple[float, float, list[Reply]]:
    """Seconds by the wall clock from the first command to the last reply, and by the game's."""
    async with Client(server) as wulin:
        game = await Playthrough.start(wulin, "walkthrough", seed, adventure="jade")
        await game.do(f"fast-forward {'on' if fast else 'off'}")
        listener, began_s = _Listener(game), perf_counter()
        for line in script_lines(WALKTHROUGH.read_text(encoding="utf-8").splitlines()):
            if (reply := await listener.do(line)).status != "done":
                raise Refusal("walkthrough_failed", f"Seed {seed}, {line!r}: {reply.detail}")
        wall_s = perf_counter() - began_s
        await game.stop()
        return wall_s, (await game.diagnosis()).playthrough.clock_ms / 1000, listener.replies


async def _explorations(server: str, variations: int) -> Report:
    replies = []
    for variation in range(variations):
        async with Client(server) as wulin:
            game = await Playthrough.start(
                wulin, "explorer", variation, adventure="lamp", variation=variation
            )
            await explore(listener := _Listener(game))
            await game.stop()
        replies += listener.replies
    return Report(figures=_sizes("the long adventure", replies) if replies else [])


def _sizes(where: str, replies: list[Reply]) -> list[Figure]:
    from wulin_characters.provider import litellm  # it takes seconds to import

    texts = (msgspec.json.encode(reply).decode() for reply in replies)
    sizes = [len(litellm.encode("gpt-4", text)) for text in texts]
    unit = f"cl100k_base tokens, of {len(sizes):,} replies as JSON"
    return [
        Figure(f"The median reply in {where}", statistics.median(sizes), unit),
        Figure(f"The longest reply in {where}", max(sizes), unit),
    ]


async def _play_at_random(server: str, seed: int, commands: int) -> str:
    """Gives the playthrough's token."""
    random, seen = Random(seed), None
    async with Client(server) as wulin:
        game = await Playthrough.start(wulin, "random", seed)
        for _ in range(commands):
            seen = seen or (await game.do("look")).observation
            assert seen
            seen = (await game.do(next_command(random, seen))).observation
        assert wulin.token
        return wulin.token


async def _replays_alike(server: str, installation: Installation, seed: int) -> bool:
    async with Client(server, await _play_at_random(server, seed, RANDOM_COMMANDS)) as wulin:
        await (game := Playthrough(wulin)).stop()
        try:
            return await replay_record(game, installation) == RANDOM_COMMANDS
        except Divergence as divergence:
            print(f"Seed {seed}: {divergence}", file=sys.stderr)
            return False


async def _resumes(system: _System, tokens: list[str], commands: int, rounds: int) -> Report:
    """The first reply after a restart of NATS and the services, so that nothing is cached."""
    warming, long, short = tokens
    times_ms: dict[str, list[float]] = {long: [], short: []}
    for number in range(rounds):
        async with system.running(["gateway", "pal-bridge-proxy"]) as server:
            await _first_reply_ms(server, warming)
            for token in (short, long) if number % 2 else (long, short):
                times_ms[token].append(await _first_reply_ms(server, token))
    work, beside = f"Resuming after {commands:,} commands", f"after {SHORT_GAME_COMMANDS}"
    return Report(rows=[compare(work, beside, "ms", times_ms[long], times_ms[short], at_most=2)])


async def _first_reply_ms(server: str, token: str) -> float:
    async with Client(server, token) as wulin:
        began_s = perf_counter()
        await Playthrough(wulin).do("look")
        return (perf_counter() - began_s) * 1000
