import asyncio
import re

import httpx
import pytest

from tests.harness import AUDITOR_TOKEN, eventually
from wulin_eventlog.streams import ALL_STREAMS
from wulin_mail_egress import correspondence
from wulin_schemas.inbox import MAX_TEXT_CHARACTERS


@pytest.fixture
async def api(npc_agent, start, environment):
    for name in ("arena-sim", "mail-ingress", "mail-egress", "gateway"):
        await start(name)
    async with httpx.AsyncClient(base_url=f"{environment['WULIN_URL']}/api/v1", timeout=60) as api:
        yield api


async def fighter(api):
    """The player's address, and the headers that act for them."""
    made = (await api.post("/fighters", json={"name": "Li"})).json()
    return f"fighter:{made['id']}", {"Authorization": f"Bearer {made['token']}"}


async def test_a_token_writes_and_waits_for_its_own_replies(npc_agent, api, monkeypatch):
    (address, mine), (_, theirs) = await fighter(api), await fighter(api)
    jack = (await api.get("/characters")).json()["characters"][0]
    assert (jack["key"], jack["address"]) == ("jack", "jack@wulin.localhost")
    waiting = asyncio.create_task(api.get("/letters?wait=50", headers=mine))
    for number, to in enumerate(["Jack", jack["address"]], 1):
        posted = await api.post("/letters", json={"to": to, "text": "> Hello"}, headers=mine)
        assert (posted.status_code, posted.json()["number"]) == (202, number)
    assert await npc_agent.texts(address) == ["> Hello"] * 2
    await npc_agent.answer("Welcome.", address)
    page = (await waiting).json()
    assert [(r["answers"], r["text"]) for r in page["replies"]] == [(2, "Welcome.")]
    await npc_agent.answer("And more.", address)

    async def texts(query, headers=mine):
        replies = (await api.get(f"/letters?{query}", headers=headers)).json()["replies"]
        return [reply["text"] for reply in replies]

    assert await texts(f"after={page['next']}") == ["And more."]
    assert await texts("answering=1&wait=0.2") == await texts("", theirs) == []
    monkeypatch.setattr(correspondence, "PAGE_SIZE", 1)
    assert await texts("answering=2") == ["Welcome."]
    assert await npc_agent.deliveries() == []


async def test_no_request_leaves_a_consumer_behind(npc_agent, api, link, start, tmp_path):
    (tmp_path / "seal.key").write_text("ab" * 32)
    await start("replay-store", seal_key_file=tmp_path / "seal.key")
    await start("diagnostics")
    address, mine = await fighter(api)
    await api.post("/letters", json={"to": "jack", "text": "Hello"}, headers=mine)
    await npc_agent.answer("Welcome.", address)
    auditor = {"Authorization": f"Bearer {AUDITOR_TOKEN}"}

    async def readers():
        listed = [await link.jetstream.consumers_info(stream) for stream in ALL_STREAMS]
        return {each.name for infos in listed for each in infos}

    async def read_often():
        return [(await api.get("/letters", headers=mine)).status_code for _ in range(8)]

    async def all_gone():
        return len(await readers()) <= len(standing)

    (await api.get("/audit/export", headers=auditor)).raise_for_status()
    standing, created = await readers(), []

    async def note(message):
        created.append(message.subject)

    await link.nats.subscribe("$JS.API.CONSUMER.CREATE.>", cb=note)
    await link.nats.flush()
    waiting = asyncio.create_task(api.get("/letters?after=1&wait=50", headers=mine))
    assert await asyncio.gather(*(read_often() for _ in range(16))) == [[200] * 8] * 16
    assert created == []
    waiting.cancel()

    # Every other route, with a caller who hangs up after the first bytes.
    paths = (await api.get("/openapi.json")).json()["paths"]
    for path in (path for path, methods in paths.items() if "get" in methods):
        route = re.sub(r"{\w+}", address.partition(":")[2], path.removeprefix("/api/v1"))
        for headers in (mine, auditor):
            async with api.stream("GET", f"{route}?follow=true", headers=headers) as response:
                await anext(response.aiter_raw(), None)
    assert created, "an export reads through a consumer"
    await eventually(all_gone, timeout_s=10)


async def test_a_key_makes_one_letter_and_bad_letters_are_refused(npc_agent, api):
    address, mine = await fighter(api)

    async def post(headers=mine | {"Idempotency-Key": "k"}, **body):
        body = {"to": "jack", "text": "Hello"} | body
        answer = (await api.post("/letters", json=body, headers=headers)).json()
        return answer.get("number") or answer["code"]

    assert await asyncio.gather(post(), post(), post()) == [1, 1, 1]
    assert await post(text="Other words") == await post(to="mei") == "idempotency_key_reused"
    assert await post({}) == "no_token"
    assert await post(mine, to="nobody") == "unknown_character"
    assert await post(mine, text=" \n") == "empty_letter"
    assert await post(mine, text="x" * (MAX_TEXT_CHARACTERS + 1)) == "letter_too_long"
    assert await npc_agent.texts(address) == ["Hello"]
