"""A request whose replica dies is noticed long before its timeout."""

import asyncio
import time
from typing import ClassVar

import msgspec
import pytest

from tests.harness import eventually
from wulin_runtime import heartbeats
from wulin_schemas.problems import Unavailable
from wulin_schemas.requests import Request, subject_of


class Pay(Request[str], frozen=True):
    service: ClassVar[str] = "bank"
    # Longer than a test may take.
    timeout_s = 3600


class GetBalance(Pay, frozen=True):
    pass


@pytest.fixture(autouse=True)
def quick(monkeypatch):
    monkeypatch.setattr(heartbeats, "EVERY_S", 0.05)


def bank(handler):
    async def wire(service):
        for request in Pay, GetBalance:
            service.answer(request, handler)

    return wire


@pytest.mark.parametrize("request_type", [GetBalance, Pay])
async def test_only_a_safe_request_goes_to_another_replica(link, start, request_type, monkeypatch):
    # A busy machine may hold nats-server up for a moment, which must not pass for a death.
    monkeypatch.setattr(heartbeats, "MOST_MISSED", 30)
    held, over, answered = asyncio.Event(), asyncio.Event(), []

    async def hold(_):
        held.set()
        await over.wait()

    async def answer(request):
        answered.append(request)
        return "second"

    first = await start("bank", bank(hold))
    asking = asyncio.create_task(link.bus.ask(request_type()))
    await held.wait()
    await start("bank", bank(answer))
    await asyncio.sleep(1.5 * heartbeats.MOST_MISSED * heartbeats.EVERY_S)
    assert not asking.done()
    await first.nats.close()
    if request_type is Pay:
        with pytest.raises(Unavailable):
            await asking
        assert answered == []
    else:
        assert await asking == "second"
    over.set()


def test_an_asker_that_was_held_up_counts_no_miss():
    late = heartbeats.Heartbeat("subject", counted_at_s=time.monotonic() - 60)
    late.count_miss()
    assert late.missed == 0


async def test_silence_counts_only_from_a_service_that_has_heartbeats(link):
    replies, copies = [{"result": "old"}, {"result": "new", "heartbeats": True}], []

    async def slow(message):
        copies.append(message)
        if replies:
            await asyncio.sleep(3 * heartbeats.MOST_MISSED * heartbeats.EVERY_S)
            await message.respond(msgspec.json.encode(replies.pop(0)))

    await link.nats.subscribe(subject_of(GetBalance, "bank"), cb=slow)
    assert [await link.bus.ask(GetBalance()) for _ in range(2)] == ["old", "new"]
    assert len(copies) == 2
    with pytest.raises(Unavailable):
        await link.bus.ask(GetBalance())
    await eventually(lambda: len(copies) >= 4)
    assert len(copies) == 4
