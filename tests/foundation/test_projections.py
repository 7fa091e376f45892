import asyncio
import sqlite3
from contextlib import closing

import pytest

from tests.foundation import purse
from tests.foundation.purse import NEWER_PURSE, PURSE, PurseEnchanted
from tests.harness import eventually
from wulin_eventlog.causes import Cause
from wulin_eventlog.entities import Entities
from wulin_eventlog.projections import Projection
from wulin_eventlog.reading import BATCH
from wulin_eventlog.streams import LOG_STREAM, set_up
from wulin_runtime.rebuilding import rebuild_all
from wulin_schemas.problems import Unavailable
from wulin_schemas.requests import Request


class GetTotal(Request[int], frozen=True):
    service = "bank"


@pytest.fixture
def purses(link):
    return Entities(link.log, PURSE, purse)


@pytest.fixture
def applied():
    return []


@pytest.fixture
def bank(start, tmp_path, applied):
    def apply(db, records):
        for record in records:
            applied.append(record.sequence)
            db.executemany(
                "INSERT INTO moves VALUES (?)", [[e.coins] for e in PURSE.events(record)]
            )

    async def wire(service):
        projector = service.project(
            Projection(
                name="moves",
                tables="CREATE TABLE moves (coins)",
                apply=apply,
                kinds=[PURSE],
                sparse=True,
            )
        )

        async def total(_):
            async with projector.current() as db:
                return db.execute("SELECT sum(coins) FROM moves").fetchone()[0]

        service.answer(GetTotal, total)

    return lambda folder="one", **options: start(
        "bank", wire, data_dir=tmp_path / folder, **options
    )


async def test_a_query_sees_every_earlier_write(link, purses, bank):
    await bank()
    for total in range(1, 20):
        await purses.execute("p", 1)
        assert await link.bus.ask(GetTotal()) == total


async def test_a_restart_goes_on_from_its_position(link, purses, bank, applied):
    await purses.execute("p", 1)
    await (await bank()).stop()
    await purses.execute("p", 2)
    await bank()
    assert await link.bus.ask(GetTotal()) == 3
    assert applied == [1, 2]


async def test_a_fold_that_is_far_behind_leaps_over_other_kinds(link, purses, bank, applied):
    async def write_others():
        others = (link.jetstream.publish("wulin.log.other.o", b"") for _ in range(BATCH))
        await asyncio.gather(*others)

    for coins in 1, 2:
        await purses.execute("p", coins)
        await write_others()
    await bank()
    assert await link.bus.ask(GetTotal()) == 3
    await purses.execute("p", 4)
    assert await link.bus.ask(GetTotal()) == 7
    assert applied == [1, BATCH + 2, 2 * BATCH + 3]


async def test_a_damaged_file_is_folded_again(link, purses, bank, tmp_path):
    await purses.execute("p", 4)
    await (await bank()).stop()
    (tmp_path / "one/moves.sqlite").write_bytes(b"not a database" * 500)
    await bank()
    assert await link.bus.ask(GetTotal()) == 4


async def test_an_unexplained_error_earns_one_new_fold_and_no_more(link, purses, start):
    tries = []

    def apply(db, records):
        tries.append([record.sequence for record in records])
        raise ValueError("a value makes no sense")

    async def wire(service):
        service.project(Projection(name="moves", tables="CREATE TABLE moves (coins)", apply=apply))

    await purses.execute("p", 1)
    service = await start("bank", wire, wait=False)
    await eventually(lambda: len(tries) >= 2)
    with pytest.raises(Unavailable, match="stopped after record 0: a value makes no sense"):
        await service.check_ready()


async def test_damage_that_sqlite_cannot_see_is_folded_again(link, purses, bank, tmp_path):
    await purses.execute("p", 4)
    await (await bank()).stop()
    with closing(sqlite3.connect(tmp_path / "one/moves.sqlite")) as db:
        db.execute("ALTER TABLE moves RENAME TO mxves")
    await purses.execute("p", 1)
    await bank()
    assert await link.bus.ask(GetTotal()) == 5


async def test_a_fold_of_another_log_is_thrown_away(link, purses, bank):
    await purses.execute("p", 4)
    await (await bank()).stop()
    await link.jetstream.delete_stream(LOG_STREAM)
    await set_up(link.jetstream)
    await purses.execute("q", 9)
    await bank()
    assert await link.bus.ask(GetTotal()) == 9


async def test_an_unknown_event_stops_the_fold_and_readiness(link, bank):
    service = await bank()
    await link.log.append(NEWER_PURSE, "p", [PurseEnchanted()], after=0, cause=Cause.fresh())
    with pytest.raises(Unavailable, match="PurseEnchanted"):
        await link.bus.ask(GetTotal())
    with pytest.raises(Unavailable, match="PurseEnchanted"):
        await service.check_ready()


async def test_rebuild_reaches_every_replica(link, purses, bank, applied):
    await purses.execute("p", 4)
    await bank("one")
    await bank("two")
    done = [progress async for progress in rebuild_all(link.nats) if progress.done]
    assert [(p.position, p.error) for p in done] == [(1, None), (1, None)]
    assert applied == [1, 1, 1, 1]


async def test_it_goes_on_after_nats_is_killed(link, nats, purses, bank, applied):
    await bank()
    await purses.execute("p", 1)
    await eventually(lambda: applied == [1])
    nats.kill()
    nats.start()
    await purses.execute("p", 1)
    await eventually(lambda: applied == [1, 2])
    assert await link.bus.ask(GetTotal()) == 2
