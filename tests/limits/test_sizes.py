"""Each limit takes what is just within it, and refuses what is just past it."""

import asyncio
import json
from functools import partial

import httpx
import pytest
import uvicorn

from tests.harness import OPERATOR_TOKEN
from tests.limits.owners import Owner, verdict
from wulin_arena.fighter import MAX_NAME_CHARS, MAX_REASON_CHARS
from wulin_arena_sim.match_runner import MatchRunner
from wulin_gateway import callers
from wulin_gateway.parameters import MAX_PAGE
from wulin_gateway.usecases import watching
from wulin_gateway.usecases.idempotency import MAX_KEY_CHARS
from wulin_runtime.answers import MAX_REPLY_BYTES
from wulin_schemas.api import MAX_TRIAL_MATCHES
from wulin_schemas.problems import Refusal
from wulin_schemas.requests import Request

OPERATOR = {"Authorization": f"Bearer {OPERATOR_TOKEN}"}


async def test_the_apis_sizes(start, gateway):
    await start("arena-sim")
    await start("replay-store")
    me = await Owner.at(http := await gateway())

    def register(**fields):
        return http.post("/fighters", json={"name": "Li"} | fields)

    def padded(size):
        return http.post("/fighters", content=json.dumps({"name": "Li"}).ljust(size))

    def ban(size):
        body = {"banned": True, "reason": "x" * size}
        return http.patch(f"/operator/fighters/{me.id}", json=body, headers=OPERATOR)

    for most, send, code in [
        (MAX_NAME_CHARS, lambda n: register(name="武" * n), "bad_name"),
        (MAX_NAME_CHARS, lambda n: register(agent="武" * n), "bad_agent"),
        (callers.MAX_BODY_BYTES, padded, "body_too_large"),
        (
            MAX_KEY_CHARS,
            lambda n: me.challenge(**{"Idempotency-Key": "k" * n}),
            "bad_idempotency_key",
        ),
        (MAX_PAGE, lambda n: http.get(f"/matches?limit={n}"), "invalid_request"),
        (MAX_PAGE, lambda n: http.get(f"/leaderboard?limit={n}"), "invalid_request"),
        (MAX_TRIAL_MATCHES, lambda n: me.trial(n, "function onIdle() { for (;;); }"), None),
        (MAX_REASON_CHARS, ban, "bad_reason"),
    ]:
        assert verdict(await send(most + 1))[1] == (code or "invalid_request")
        assert (await send(most)).is_success, code


async def test_a_body_of_unstated_length_is_cut_off_too(gateway):
    async def endless():
        for _ in range(callers.MAX_BODY_BYTES // 10_000 + 1):
            yield b" " * 10_000

    response = await (await gateway()).post("/fighters", content=endless())
    assert verdict(response) == (413, "body_too_large")


async def test_endless_headers_and_a_body_that_never_comes_are_refused(gateway, monkeypatch):
    monkeypatch.setattr(callers, "BODY_PATIENCE_S", 0.05)
    port = (await gateway()).base_url.port
    head = b"POST /api/v1/fighters HTTP/1.1\r\nHost: wulin\r\nContent-Length: 9\r\n"
    for rest, status in (b"\r\n{", b"408"), (b"Padding: " + b"x" * 65_536, b"400"):
        reader, writer = await asyncio.open_connection("127.0.0.1", port)
        writer.write(head + rest)
        assert (await reader.readline()).split()[1] == status
        writer.close()


async def test_an_idle_connection_outlasts_the_clients_and_is_then_closed(gateway, monkeypatch):
    assert 2 * httpx.Limits().keepalive_expiry < callers.IDLE_CONNECTION_S
    monkeypatch.setattr("wulin_gateway.main.IDLE_CONNECTION_S", 0.05)
    # Left to its own default, uvicorn would now never close it.
    monkeypatch.setattr(uvicorn, "Config", partial(uvicorn.Config, timeout_keep_alive=3600))
    reader, writer = await asyncio.open_connection("127.0.0.1", (await gateway()).base_url.port)
    writer.write(b"GET /api/v1/nothing HTTP/1.1\r\nHost: wulin\r\n\r\n")
    assert (await asyncio.wait_for(reader.read(), 60)).split()[1] == b"404"
    writer.close()


async def test_a_long_wait_is_cut_to_the_limit(start, gateway, link, monkeypatch):
    async def never_play(*_):
        pass

    monkeypatch.setattr(MatchRunner, "on_event", never_play)
    monkeypatch.setattr(watching, "MAX_WAIT_S", 0.05)
    await start("arena-sim")
    await start("replay-store")
    me = await Owner.at(await gateway())
    match = (await me.challenge()).json()["id"]
    assert (await me.http.get(f"/matches/{match}?wait=1e9")).json()["status"] == "scheduled"


class Echo(Request[str], frozen=True):
    service = "echo"
    text: str
    times: int


async def test_a_message_between_services(start, link):
    async def wire(service):
        async def echo(request):
            return request.text * request.times

        service.answer(Echo, echo)

    await start("echo", wire)
    assert len(await link.bus.ask(Echo("x", MAX_REPLY_BYTES - 2))) == MAX_REPLY_BYTES - 2
    for request, code in (Echo("x", MAX_REPLY_BYTES), "reply"), (Echo("x" * 2**20, 0), "request"):
        with pytest.raises(Refusal) as refused:
            await link.bus.ask(request)
        assert refused.value.code == f"{code}_too_large"
