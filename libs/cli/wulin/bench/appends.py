"""`wulin bench appends`: durable appends to 64 entities at once, beside two other ways."""

import asyncio
import importlib
import importlib.util
import secrets
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from time import perf_counter

from wulin.bench._report import Count, Report, Rounds, compare, show, take_turns
from wulin.bench._system import running, scratch_folder
from wulin.options import JsonOption
from wulin_arena import fighter
from wulin_eventlog.entities import Entities
from wulin_runtime.link import Link
from wulin_schemas.fighter import FIGHTER, RegisterFighter, ReplaceToken

ENTITIES = 64
_WORK = f"Durable appends, {ENTITIES} entities at once"
_UNIT = "appends per second"


async def command(*, rounds: Rounds = 5, appends: Count = 100, json: JsonOption = False) -> None:
    """Time `Entities.execute` beside bare nats-py, and beside `eventsourcing` on SQLite.

    Parameters
    ----------
    appends
        To each entity in each round, one after another. Each waits for its fsync.
    """
    has_peer = importlib.util.find_spec("eventsourcing") is not None
    with scratch_folder() as folder:
        async with running(folder, services=()) as system:
            ways = [partial(way, system.link, appends) for way in (_through_eventlog, _bare)]
            if has_peer:
                ways.append(partial(asyncio.to_thread, _eventsourcing, folder, appends))
            ours, bare, *peer = await take_turns(rounds, *ways)
    rows = [compare(_WORK, "bare nats-py", _UNIT, ours, bare, at_least=0.6)]
    rows += [compare(_WORK, "eventsourcing on SQLite", _UNIT, ours, rates) for rates in peer]
    skipped = [] if has_peer else ["eventsourcing on SQLite: pip install eventsourcing"]
    show(Report(rows=rows, skipped=skipped), json)


async def _through_eventlog(link: Link, appends: int) -> float:
    """All of a decision: lock, decide, evolve, encode, append if unchanged, snapshot."""
    fighters = Entities(link.log, FIGHTER, fighter)

    async def write(name: str) -> None:
        await fighters.execute(
            name, RegisterFighter(fighter=name, name=name, sect="badao", agent=None, token_hash="")
        )
        for number in range(1, appends):
            command = ReplaceToken(fighter=name, token_hash=f"{number:064}", by_operator=False)
            await fighters.execute(name, command)

    return await _rate(write, appends)


async def _bare(link: Link, appends: int) -> float:
    """One of our records, as ready bytes, published with no check of the sequence."""
    record = await link.log.at(await link.log.end())
    assert record

    async def write(name: str) -> None:
        subject = FIGHTER.subject(name)
        for _ in range(appends):
            await link.jetstream.publish(subject, record.raw)

    return await _rate(write, appends)


async def _rate(write: Callable[[str], Awaitable[None]], appends: int) -> float:
    began_s = perf_counter()
    await asyncio.gather(*(write(secrets.token_hex(8)) for _ in range(ENTITIES)))
    return ENTITIES * appends / (perf_counter() - began_s)


def _eventsourcing(folder: Path, appends: int) -> float:
    """With its defaults, one commit an event. It has no asyncio, so each aggregate has a thread."""
    aggregate_type = importlib.import_module("eventsourcing.domain").Aggregate
    application = importlib.import_module("eventsourcing.application").Application(
        env={
            "PERSISTENCE_MODULE": "eventsourcing.sqlite",
            "SQLITE_DBNAME": str(folder / "peer.sqlite"),
            "SQLITE_LOCK_TIMEOUT": "60",
        }
    )

    def write(_: int) -> None:
        aggregate = aggregate_type()
        application.save(aggregate)
        for _ in range(1, appends):
            aggregate.trigger_event(aggregate_type.Event)
            application.save(aggregate)

    began_s = perf_counter()
    with ThreadPoolExecutor(ENTITIES) as threads:
        list(threads.map(write, range(ENTITIES)))
    elapsed_s = perf_counter() - began_s
    application.close()
    return ENTITIES * appends / elapsed_s
