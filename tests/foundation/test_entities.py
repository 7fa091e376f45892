import asyncio
from types import SimpleNamespace

import nats.errors
import pytest

from tests.foundation import purse
from tests.foundation.purse import NEWER_PURSE, PURSE, CoinsMoved, PurseEnchanted
from wulin_eventlog.buckets import Bucket
from wulin_eventlog.causes import Cause
from wulin_eventlog.entities import SNAPSHOT_EVERY, Entities
from wulin_eventlog.log import MAX_RECORD_BYTES, Conflict
from wulin_eventlog.reading import BATCH, read
from wulin_eventlog.streams import LOG_STREAM, SNAPSHOTS_BUCKET, reaching_nats, set_up
from wulin_schemas.envelope import UnknownEvent
from wulin_schemas.problems import Refusal, Unavailable


def replica(link):
    return Entities(link.log, PURSE, purse)


async def test_racing_replicas_never_spend_the_same_coin(link):
    await replica(link).execute("p", 10)
    spenders = [replica(link).execute("p", -3) for _ in range(6)]
    outcomes = await asyncio.gather(*spenders, return_exceptions=True)
    assert sum(isinstance(outcome, Refusal) for outcome in outcomes) == 3
    assert (await replica(link).load("p")).coins == 1


async def test_a_refusal_is_never_based_on_a_stale_cache(link):
    ours, theirs = replica(link), replica(link)
    await ours.execute("p", 1)
    await theirs.execute("p", 10)
    assert (await ours.execute("p", -5)).state.coins == 6


async def test_one_new_record_is_read_in_one_round_trip_and_two_are_both_folded(link, monkeypatch):
    reader, writer = replica(link), replica(link)
    for coins in 1, 2:
        await writer.execute("p", coins)
    assert (await reader.load("p")).coins == 3
    await writer.execute("p", 4)
    monkeypatch.setattr(link.log, "next", None)
    assert (await reader.load("p")).coins == 7


async def test_a_record_carries_its_cause(link):
    record = (await replica(link).execute("p", 1, Cause("thread", "parent"))).record
    assert await link.log.at(record.sequence) == record
    assert (record.envelope.correlation, record.envelope.causation) == ("thread", "parent")


async def test_an_append_whose_acknowledgement_is_lost_counts_once(link, monkeypatch):
    publish = link.jetstream.publish

    async def lose_one_acknowledgement(*arguments):
        monkeypatch.undo()
        await publish(*arguments)
        raise nats.errors.TimeoutError

    monkeypatch.setattr(link.jetstream, "publish", lose_one_acknowledgement)
    assert (await replica(link).execute("p", 5)).state.coins == 5
    assert await link.log.end() == 1


async def test_an_append_after_the_wrong_record_conflicts(link):
    await replica(link).execute("p", 1)
    with pytest.raises(Conflict):
        await link.log.append(PURSE, "p", [CoinsMoved(coins=1)], after=0, cause=Cause.fresh())


async def test_an_oversize_record_is_refused(link):
    event = CoinsMoved(coins=1, note="x" * MAX_RECORD_BYTES)
    with pytest.raises(Refusal, match="at most"):
        await link.log.append(PURSE, "p", [event], after=0, cause=Cause.fresh())


@pytest.mark.parametrize("wildcard", ["*", ">", "a.b", "", "a b"])
async def test_an_id_cannot_reach_another_subject(link, wildcard):
    await replica(link).execute("p", 7)
    assert await replica(link).load(wildcard) == purse.initial()
    with pytest.raises(Refusal, match="no such purse"):
        await replica(link).execute(wildcard, 1)


async def test_a_full_log_refuses_and_keeps_what_it_has(link):
    await replica(link).execute("p", 1)
    await set_up(link.jetstream, max_bytes=500)
    with pytest.raises(Unavailable, match="maximum bytes"):
        await replica(link).execute("p", 1)
    assert (await replica(link).load("p")).coins == 1


async def test_a_fold_stops_at_an_unknown_event(link):
    await link.log.append(NEWER_PURSE, "p", [PurseEnchanted()], after=0, cause=Cause.fresh())
    with pytest.raises(UnknownEvent, match="PurseEnchanted"):
        await replica(link).load("p")


async def write_many(link, entity, length):
    """As a writer would that saves no snapshot."""
    after = 0
    for _ in range(length):
        event = CoinsMoved(coins=1)
        record = await link.log.append(PURSE, entity, [event], after=after, cause=Cause.fresh())
        after = record.sequence


@pytest.mark.parametrize(
    "damage",
    [
        lambda saved, other: b"damaged",
        lambda saved, other: saved[:-9],
        lambda saved, other: saved.replace(b'"coins":', b'"coins":9'),
        lambda saved, other: other,
    ],
    ids=["not JSON", "cut", "another number", "another entity's"],
)
async def test_a_snapshot_is_used_only_while_it_is_whole(link, damage):
    async def load_afresh(entity):
        folded = []

        def evolve(state, event):
            folded.append(event)
            return purse.evolve(state, event)

        rules = SimpleNamespace(initial=purse.initial, evolve=evolve)
        return (await Entities(link.log, PURSE, rules).load(entity)).coins, len(folded)

    length, bucket = SNAPSHOT_EVERY + 8, Bucket(link.jetstream, SNAPSHOTS_BUCKET)
    for entity, records in ("p", length), ("q", length + 1):
        await write_many(link, entity, records)
        assert await load_afresh(entity) == (records, records)
    coins, folded = await load_afresh("p")
    assert coins == length and folded < 8

    key, other = sorted(await bucket.keys())
    await bucket.put(key, damage(await bucket.get(key), await bucket.get(other)))
    assert await load_afresh("p") == (length, length)


async def test_a_long_history_is_read_in_batches_and_leaves_no_consumer(link):
    await write_many(link, "p", 2 * BATCH + 10)
    before = link.nats.stats["out_msgs"]
    assert (await replica(link).load("p")).coins == 2 * BATCH + 10
    assert link.nats.stats["out_msgs"] - before <= 12
    assert await link.jetstream.consumers_info(LOG_STREAM) == []


async def test_a_reader_misses_nothing_when_its_consumer_is_deleted(link):
    writer = replica(link)
    for _ in range(300):
        await writer.execute("p", 1)
    sequences = []
    async for batch in read(link.log):
        if not sequences:
            [consumer] = await link.jetstream.consumers_info(LOG_STREAM)
            await link.jetstream.delete_consumer(LOG_STREAM, consumer.name)
        sequences += [record.sequence for record in batch]
    assert sequences == list(range(1, 301))


def test_a_storage_error_does_not_show_nats_files():
    with pytest.raises(Unavailable, match="write …: no space left"), reaching_nats():
        raise nats.errors.Error("write /data/jetstream/$G/1.blk: no space left")
