import asyncio

import httpx
import pytest

from wulin_mail_egress import correspondence
from wulin_schemas.inbox import MAX_TEXT_CHARACTERS


@pytest.fixture
async def api(inn, start, environment):
    for name in ("arena-sim", "mail-ingress", "mail-egress", "gateway"):
        await start(name)
    async with httpx.AsyncClient(base_url=f"{environment['WULIN_URL']}/api/v1", timeout=60) as api:
        yield api


async def fighter(api):
    """The player's address, and the headers that act for them."""
    made = (await api.post("/fighters", json={"name": "Li"})).json()
    return f"fighter:{made['id']}", {"Authorization": f"Bearer {made['token']}"}


async def test_a_token_writes_and_waits_for_its_own_replies(inn, api, monkeypatch):
    (address, mine), (_, theirs) = await fighter(api), await fighter(api)
    jack = (await api.get("/characters")).json()["characters"][0]
    assert (jack["key"], jack["address"]) == ("jack", "jack@wulin.localhost")
    waiting = asyncio.create_task(api.get("/letters?wait=50", headers=mine))
    for number, to in enumerate(["Jack", jack["address"]], 1):
        posted = await api.post("/letters", json={"to": to, "text": "> Hello"}, headers=mine)
        assert (posted.status_code, posted.json()["number"]) == (202, number)
    assert await inn.texts(address) == ["> Hello"] * 2
    await inn.answer("Welcome.", address)
    page = (await waiting).json()
    assert [(r["answers"], r["text"]) for r in page["replies"]] == [(2, "Welcome.")]
    await inn.answer("And more.", address)

    async def texts(query, headers=mine):
        replies = (await api.get(f"/letters?{query}", headers=headers)).json()["replies"]
        return [reply["text"] for reply in replies]

    assert await texts(f"after={page['next']}") == ["And more."]
    assert await texts("answering=1&wait=0.2") == await texts("", theirs) == []
    monkeypatch.setattr(correspondence, "PAGE_SIZE", 1)
    assert await texts("answering=2") == ["Welcome."]
    assert await inn.deliveries() == []


async def test_a_long_correspondence_is_read_only_as_far_back_as_needed(inn, api, monkeypatch):
    address, mine = await fighter(api)
    for number in range(1, 13):
        await api.post("/letters", json={"to": "jack", "text": "Hello"}, headers=mine)
        await inn.answer(f"Reply {number}", address)
    starts, read = [], correspondence.read

    def noting_read(log, *, subject, after):
        starts.append(after)
        return read(log, subject=subject, after=after)

    monkeypatch.setattr(correspondence, "read", noting_read)
    monkeypatch.setattr(correspondence, "_FIRST_REACH", 1)
    for after in range(11, -1, -1):
        replies = (await api.get(f"/letters?after={after}", headers=mine)).json()["replies"]
        assert [reply["number"] for reply in replies] == list(range(after + 1, 13))
        assert after < 10 or 0 not in starts


async def test_a_key_makes_one_letter_and_bad_letters_are_refused(inn, api):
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
    assert await inn.texts(address) == ["Hello"]
