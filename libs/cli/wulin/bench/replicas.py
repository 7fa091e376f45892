"""`wulin bench replicas`: what a second arena-sim adds, beside what a second process can add."""

import asyncio
import secrets
import statistics
import sys
import tempfile
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, aclosing, asynccontextmanager, suppress
from functools import partial
from pathlib import Path
from time import perf_counter

import httpx

from wulin.bench._report import Count, Figure, Report, Rounds, compare, show, take_turns
from wulin.local.folder import DataFolder
from wulin.local.system import free_ports, run_system
from wulin.options import JsonOption
from wulin_arena.maps import DEFAULT_MAP
from wulin_arena.sects import DEFAULT_SECT
from wulin_eventlog.reading import read
from wulin_runtime.link import Link
from wulin_schemas.fighter import RegisterFighter, SubmitCode
from wulin_schemas.match import MATCH, MatchPlayed, ScheduleChallenge
from wulin_schemas.problems import Refusal

# It never strikes, so every match lasts until the mist ends it and costs the same.
THINKER = """let thought = 1;
function onIdle(me) {
  for (let i = 0; i < TURNS; i++) thought = (thought * 31 + i) % 65521;
  me.wait();
}
"""
_FIGHTERS = ("first", "second")
_WULIN = (sys.executable, "-P", "-m", "wulin")
_SETTINGS = {"WULIN_WORKERS": "1", "WULIN_LADDER": "false", "WULIN_RATE_LIMITS": "false"}


async def command(
    *, rounds: Rounds = 3, matches: Count = 30, turns: Count = 8000, json: JsonOption = False
) -> None:
    """Play CPU-heavy fighters on one arena-sim and on two, and in one `wulin fight` and in two.

    Each has one worker. Only NATS runs beside the replicas.

    Parameters
    ----------
    matches
        For each replica or process, in each round.
    turns
        Of a fighter's loop, in each call.
    """
    code = THINKER.replace("TURNS", str(turns))
    with tempfile.TemporaryDirectory(prefix="wulin-bench-") as scratch:
        (file := Path(scratch, "thinker.js")).write_text(code)
        async with run_system(DataFolder(Path(scratch, "data")), [], _SETTINGS) as link:
            one, two, alone, pair = await take_turns(
                rounds,
                *(partial(_served, link, code, count, matches) for count in (1, 2)),
                *(partial(_offline, file, count, matches) for count in (1, 2)),
            )
    ours = [100 * (b / a - 1) for a, b in zip(one, two, strict=True)]
    theirs = [100 * (b / a - 1) for a, b in zip(alone, pair, strict=True)]
    work, beside = "A second arena-sim", "a second `wulin fight`"
    row = compare(work, beside, "% more matches a second", ours, theirs, at_least=0.85)
    figures = [
        Figure(f"CPU-heavy fighters on {what}", statistics.median(rates), "matches a second")
        for what, rates in (("one arena-sim", one), ("two arena-sims", two))
    ]
    show(Report(rows=[row], figures=figures), json)


async def _served(link: Link, code: str, replicas: int, matches: int) -> float:
    async with AsyncExitStack() as stack:
        await asyncio.gather(*(stack.enter_async_context(_replica(link)) for _ in range(replicas)))
        for id in _FIGHTERS:
            await link.bus.ask(
                RegisterFighter(fighter=id, name=id, sect=DEFAULT_SECT, agent=None, token_hash="")
            )
            await link.bus.ask(SubmitCode(fighter=id, code=code))
        # Enough that every replica has started its worker.
        await _play(link, 2 * replicas)
        began_s = perf_counter()
        await _play(link, matches * replicas)
        return matches * replicas / (perf_counter() - began_s)


async def _play(link: Link, matches: int) -> None:
    """From the first challenge until the last result is in the log."""
    after, waiting = await link.log.end(), {secrets.token_hex(8) for _ in range(matches)}
    a, b = _FIGHTERS
    for id in waiting:
        await link.bus.ask(ScheduleChallenge(match=id, challenger=a, opponent=b, map=DEFAULT_MAP))
    async with aclosing(read(link.log, after=after, subject=MATCH.subject(), follow=True)) as log:
        while waiting:
            for record in await anext(log):
                if record.envelope.events[0].type == MatchPlayed.__name__:
                    waiting.discard(record.envelope.entity)


@asynccontextmanager
async def _replica(link: Link) -> AsyncIterator[None]:
    (port,) = free_ports(1)
    own = {"WULIN_HEALTH_PORT": str(port), "WULIN_LOG_LEVEL": "error"}
    process = await asyncio.create_subprocess_exec(
        *_WULIN, "serve", "arena-sim", env={**link.environment, **_SETTINGS, **own}
    )
    try:
        await _until_ready(process, port)
        yield
    finally:
        with suppress(ProcessLookupError):
            process.terminate()
        await process.wait()


async def _until_ready(process: asyncio.subprocess.Process, port: int) -> None:
    async with httpx.AsyncClient(trust_env=False) as http:
        while process.returncode is None:
            with suppress(httpx.TransportError):
                if (await http.get(f"http://127.0.0.1:{port}/readyz")).is_success:
                    return
            await asyncio.sleep(0.1)
    raise Refusal("start_failed", "arena-sim did not start.")


async def _offline(file: Path, processes: int, matches: int) -> float:
    """Whole commands by the wall clock."""
    fight = (*_WULIN, "fight", str(file), str(file), f"--matches={matches}", "--workers=1")
    began_s = perf_counter()
    running = [
        await asyncio.create_subprocess_exec(*fight, "--json", stdout=asyncio.subprocess.DEVNULL)
        for _ in range(processes)
    ]
    if any([await process.wait() for process in running]):
        raise ChildProcessError("wulin fight failed")
    return matches * processes / (perf_counter() - began_s)
