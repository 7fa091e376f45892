import asyncio
import json
import logging
from contextlib import asynccontextmanager

import httpx
import nats.errors
import pytest

from tests.audit.live import settled
from tests.foundation import purse
from tests.foundation.purse import NEWER_PURSE, PURSE, CoinsMoved, PurseEnchanted
from tests.harness import eventually, free_port
from wulin_eventlog.causes import Cause, caused_by, current_cause
from wulin_eventlog.entities import Entities
from wulin_eventlog.streams import LOG_STREAM
from wulin_runtime.logs import JsonFormatter
from wulin_runtime.parking import MAX_TRIES
from wulin_runtime.rates import Rate, Rates
from wulin_runtime.reactions import Postponed
from wulin_runtime.settings import ServiceSettings, read_settings
from wulin_schemas.problems import Refusal, Unavailable
from wulin_schemas.requests import Request, RetryParked


class Halve(Request[int], frozen=True):
    service = "bank"
    number: int


@pytest.fixture
def purses(link):
    return Entities(link.log, PURSE, purse)


def reacting(handler):
    async def wire(service):
        service.react("count", PURSE, handler)

    return wire


def answering(handler):
    async def wire(service):
        service.answer(Halve, handler)

    return wire


async def test_a_request_gets_its_reply_its_refusal_or_an_internal_error(link, start):
    async def halve(request):
        if request.number % 2:
            raise Refusal("odd", "That is odd.", 409)
        return request.number**2 // (2 * request.number)

    await start("bank", answering(halve))
    assert await link.bus.ask(Halve(number=8)) == 4
    for number, code in (3, "odd"), (0, "internal_error"), ("8", "invalid_request"):
        with pytest.raises(Refusal) as refused:
            await link.bus.ask(Halve(number=number))
        assert refused.value.code == code


async def test_a_request_carries_its_cause(link, start):
    causes = []

    async def halve(_):
        causes.append(current_cause.get())
        return 0

    await start("bank", answering(halve))
    with caused_by(Cause("thread", "parent")):
        await link.bus.ask(Halve(number=0))
    assert causes == [Cause("thread", "parent")]


async def test_draining_fails_readiness_and_finishes_the_work_in_hand(link, start):
    begun, may_finish = asyncio.Event(), asyncio.Event()

    async def halve(_):
        begun.set()
        await may_finish.wait()
        return 1

    port = free_port()
    service = await start("bank", answering(halve), health_port=port)
    async with httpx.AsyncClient(base_url=f"http://127.0.0.1:{port}", timeout=90) as http:
        assert (await http.get("/readyz")).status_code == 200
        assert "wulin_request_seconds" in (await http.get("/metrics")).text
        asking = asyncio.create_task(link.bus.ask(Halve(number=2)))
        await begun.wait()
        stopping = asyncio.create_task(service.stop())
        assert "draining" in (await http.get("/readyz")).text
    may_finish.set()
    assert await asking == 1
    await stopping
    with pytest.raises(Unavailable, match="bank does not answer"):
        await link.bus.ask(Halve(number=2))


async def test_a_failing_record_is_parked_holds_up_nobody_and_can_be_retried(link, start, purses):
    broken, seen = True, []

    async def count(record, event):
        seen.append(event.coins)
        if broken and event.coins == 13:
            raise ValueError("unlucky")

    await start("bank", reacting(count))
    await purses.execute("p", 13)
    await purses.execute("q", 1)
    [failure] = await eventually(link.parking.parked)
    assert (failure.sequence, failure.error) == (1, "ValueError: unlucky")
    assert sorted(seen) == [1] + [13] * MAX_TRIES

    retry = RetryParked(reaction=failure.reaction, sequence=failure.sequence)
    with pytest.raises(Refusal, match="unlucky"):
        await link.bus.ask(retry, failure.service)
    broken = False
    await link.bus.ask(retry, failure.service)
    assert await link.parking.parked() == []


@pytest.mark.parametrize("delay", [Postponed(0.01), Unavailable("away", "The model is away.")])
async def test_waiting_never_parks(link, start, purses, delay):
    tries = []

    async def count(record, event):
        tries.append(event)
        raise delay

    await start("bank", reacting(count))
    await purses.execute("p", 1)
    await eventually(lambda: len(tries) > MAX_TRIES + 1)
    assert await link.parking.parked() == []


async def test_a_reaction_skips_an_unknown_event(link, start):
    seen = []

    async def count(record, event):
        seen.append(event)

    await start("bank", reacting(count))
    events = [PurseEnchanted(), CoinsMoved(coins=1)]
    await link.log.append(NEWER_PURSE, "p", events, after=0, cause=Cause.fresh())
    assert await eventually(lambda: seen) == [CoinsMoved(coins=1)]


async def test_a_slow_handler_keeps_its_record_from_other_replicas(start, purses):
    steps = []

    async def count(record, event):
        steps.append("begun")
        await asyncio.sleep(5)
        steps.append("done")

    for _ in range(2):
        await start("bank", reacting(count), ack_wait_s=4)
    await purses.execute("p", 1)
    await eventually(lambda: "done" in steps)
    assert steps == ["begun", "done"]


async def test_a_deleted_consumer_is_made_again(link, start, purses):
    seen = []

    async def count(record, event):
        seen.append(event.coins)

    await start("bank", reacting(count))
    await link.jetstream.delete_consumer(LOG_STREAM, "bank-count")
    await purses.execute("p", 1)
    assert await eventually(lambda: seen) == [1]


async def test_a_start_that_fails_halfway_leaves_no_reaction_pulling(start):
    @asynccontextmanager
    async def failing_listener():
        assert pulling()
        raise nats.errors.TimeoutError
        yield

    def pulling():
        return [task for task in asyncio.all_tasks() if "WorkQueue._pull" in repr(task)]

    async def wire(service):
        service.react("count", PURSE, None, concurrency=2)
        service.listen(failing_listener())

    with pytest.raises(nats.errors.TimeoutError):
        await start("bank", wire)
    await eventually(lambda: not pulling())


async def test_a_busy_replica_takes_no_more_records_than_it_has_slots(link, start, purses):
    begun, done, may_finish = [], [], asyncio.Event()

    async def count(record, event):
        begun.append(event.coins)
        await may_finish.wait()
        done.append(event.coins)

    async def wire(service):
        service.react("count", PURSE, count, concurrency=2)

    for coins in range(1, 6):
        await purses.execute("p", coins)
    busy = await start("bank", wire)
    await eventually(lambda: len(begun) == 2)
    assert (await link.jetstream.consumer_info(LOG_STREAM, "bank-count")).num_pending == 3

    stopping = asyncio.create_task(busy.stop())
    await asyncio.sleep(0.1)
    assert not stopping.done()
    may_finish.set()
    await stopping
    assert done[:2] == [1, 2]
    await start("bank", wire)
    await eventually(lambda: sorted(done) == [1, 2, 3, 4, 5])


async def test_a_reaction_that_wants_few_events_gets_each_and_skips_the_rest(link, start, purses):
    seen = []

    async def count(record, event):
        seen.append(event.coins)

    async def wire(service):
        service.react("count", PURSE, count, only=lambda event: event.coins % 10 == 0)

    await asyncio.gather(*(purses.execute(f"p{coins}", coins) for coins in range(1, 41)))
    mixed = [PurseEnchanted(), CoinsMoved(coins=41), CoinsMoved(coins=50)]
    await link.log.append(NEWER_PURSE, "q", mixed, after=0, cause=Cause.fresh())
    await start("bank", wire)
    await purses.execute("p", 60)
    await settled(link)
    assert sorted(seen) == [10, 20, 30, 40, 50, 60]


async def test_replicas_share_one_rate(link):
    rate = Rate("bows", most=5, window_s=86400)
    replicas = [Rates(link.jetstream) for _ in range(3)]
    bows = (replica.spend(rate, "guest") for replica in replicas * 4)
    refusals = [r for r in await asyncio.gather(*bows, return_exceptions=True) if r]
    assert [refusal.problem.status for refusal in refusals] == [429] * 7
    assert await link.rates.used(rate, "guest") == 5


def test_a_bad_setting_is_named():
    with pytest.raises(Refusal, match="WULIN_HEALTH_PORT"):
        read_settings(ServiceSettings, {"WULIN_HEALTH_PORT": "eighty"})


def test_a_log_line_is_json_with_the_correlation_id():
    with caused_by(Cause("thread")):
        line = JsonFormatter("bank").format(logging.makeLogRecord({"msg": "two\nlines"}))
    assert json.loads(line).items() >= {"message": "two\nlines", "correlation": "thread"}.items()
