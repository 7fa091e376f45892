import asyncio
from contextlib import aclosing

import pytest

from tests.foundation import purse
from tests.foundation.purse import PURSE
from tests.harness import eventually
from wulin_eventlog import consumers, reading
from wulin_eventlog.buckets import Bucket
from wulin_eventlog.entities import Entities
from wulin_eventlog.streams import LOG_STREAM, PRIVATE_BUCKET


@pytest.mark.parametrize(
    ("subject", "sequences"),
    [
        (None, [1, 2, 3]),
        (PURSE.subject("p"), [1, 2]),
        ([PURSE.subject("p"), PURSE.subject("r")], [1, 2]),
    ],
)
async def test_a_reader_on_a_node_that_is_behind_still_gets_everything(
    link, monkeypatch, subject, sequences
):
    purses = Entities(link.log, PURSE, purse)
    for owner in "ppq":
        await purses.execute(owner, 1)
    pull = reading._pull

    async def pull_one_record_only(*arguments):
        monkeypatch.undo()
        async with aclosing(pull(*arguments)) as batches:
            yield (await anext(batches))[:1]

    monkeypatch.setattr(reading, "_pull", pull_one_record_only)
    batches = [batch async for batch in reading.read(link.log, subject=subject)]
    assert [record.sequence for batch in batches for record in batch] == sequences


async def test_a_reading_that_ends_or_is_left_early_takes_its_consumer_along(link):
    await Entities(link.log, PURSE, purse).execute("p", 1)
    assert len([batch async for batch in reading.read(link.log)]) == 1
    async with aclosing(reading.read(link.log, follow=True)) as batches:
        await anext(batches)
        assert len(await link.jetstream.consumers_info(LOG_STREAM)) == 1
    assert await link.jetstream.consumers_info(LOG_STREAM) == []


async def test_a_reader_that_is_cancelled_again_and_again_leaves_no_consumer(link, monkeypatch):
    """The HTTP server cancels like this when a client hangs up."""
    monkeypatch.setattr(consumers, "_ABANDONED_AFTER_S", 3600)
    for steps in range(1, 30):
        waiting = asyncio.ensure_future(anext(reading.read(link.log, follow=True)))
        for _ in range(steps):
            await asyncio.sleep(0)
        while waiting.cancel():
            await asyncio.sleep(0)

    async def none_left():
        return not consumers._deletions and not await link.jetstream.consumers_info(LOG_STREAM)

    await eventually(none_left)


async def test_listing_a_bucket_gives_the_keys_in_use_and_leaves_no_consumer(link):
    bucket = Bucket(link.jetstream, PRIVATE_BUCKET)
    assert await bucket.keys() == []
    for key, value in ("full", b"1"), ("empty", b""), ("deleted", b"2"):
        await bucket.put(key, value)
    await bucket.delete("deleted")
    assert await bucket.keys() == ["full", "empty"]
    assert await link.jetstream.consumers_info(f"KV_{PRIVATE_BUCKET}") == []
