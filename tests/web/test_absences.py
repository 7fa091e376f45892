"""What the pages say when there is nothing to show, or a service is away."""

import httpx
import pytest

from wulin_arena import match
from wulin_eventlog.entities import Entities
from wulin_schemas.combat import Setup
from wulin_schemas.match import MATCH, Entrant, MatchScheduled


@pytest.fixture
async def http(environment):
    async with httpx.AsyncClient(base_url=environment["WULIN_URL"], timeout=90) as client:
        yield client


async def test_an_arena_comes_up_service_by_service(start, link, http):
    await start("gateway")
    closed = await http.get("/")
    assert closed.status_code == 503
    assert "closed for a moment" in closed.text
    assert closed.headers["retry-after"]

    await start("replay-store")
    assert "The arena is still" in (await http.get("/")).text
    assert "No agent has a rated fighter" in (await http.get("/leaderboard")).text
    assert "Nothing has been sealed yet" in (await http.get("/proof")).text

    entrant = Entrant(name="A stranger", code_hash="0" * 64)
    setup = Setup(seed=1, map="huashan", sect_a="badao", sect_b="badao")
    scheduled = MatchScheduled(purpose="duel", setup=setup, a=entrant, b=entrant)
    await Entities(link.log, MATCH, match).execute("waiting", scheduled)
    assert "waiting its turn" in (await http.get("/matches/waiting")).text


async def test_a_match_is_shown_while_diagnostics_is_away(start, http):
    for name in ("gateway", "replay-store", "arena-sim"):
        await start(name)
    token = (await http.post("/api/v1/fighters", json={"name": "Early"})).json()["token"]
    http.headers["Authorization"] = f"Bearer {token}"
    fighter = (await http.get("/api/v1/me")).json()["id"]
    await http.put(f"/api/v1/fighters/{fighter}/code", json={"code": "function onIdle() {}"})
    played = (await http.post("/api/v1/matches", json={"opponent": "badao_adept"})).json()["id"]
    await http.get(f"/api/v1/matches/{played}", params={"wait": 60})

    page = await http.get(f"/matches/{played}")
    assert page.status_code == 200
    assert '"diagnoses":null' in page.text
