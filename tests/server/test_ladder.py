import asyncio
from types import SimpleNamespace

import pytest

from tests.harness import eventually
from wulin.client import Client
from wulin_arena.standings import FAULTY_MATCHES_BEFORE_REST, PLACEMENT_MATCHES, Standings
from wulin_eventlog.reading import read
from wulin_sandbox.house import HOUSE_FIGHTERS
from wulin_schemas.ladder import LADDER


@pytest.fixture
async def me(start, environment, monkeypatch):
    """A new fighter on a settled ladder, which two replicas run at once, with fixed luck."""
    for module in ("wulin_arena_sim.ladder", "wulin_gateway.usecases.arena"):
        monkeypatch.setattr(f"{module}.secrets", SimpleNamespace(token_hex=lambda size: "7" * size))
    environment |= {"WULIN_LADDER": "true", "WULIN_RATE_LIMITS": "false"}
    for name in ("replay-store", "arena-sim", "arena-sim", "gateway"):
        await start(name)
    async with Client(environment["WULIN_URL"]) as client:
        await client.register("Li Xiaoyao")
        await settled(client)
        yield client


async def settled(me):
    async def board_if_settled():
        await asyncio.sleep(0.3)
        fighters = (await me.leaderboard()).fighters
        return all(fighter.status != "placing" for fighter in fighters) and fighters

    return await eventually(board_if_settled, timeout_s=240)


async def test_the_ladder_sorts_the_house_rests_the_faulty_and_then_idles(me, link):
    await me.submit("function onIdle() { null.x }")
    board = await settled(me)

    def total_rating(strength):
        return sum(fighter.rating for fighter in board if fighter.id.endswith(strength))

    assert total_rating("master") > total_rating("adept") > total_rating("novice")
    mine = await me.me()
    assert (mine.status, mine.matches) == ("resting", FAULTY_MATCHES_BEFORE_REST)
    assert [fighter.place for fighter in board if fighter.id == mine.id] == [mine.place]

    async def all_played():
        return all(match.status == "played" for match in (await me.matches()).matches)

    await eventually(all_played)
    last_round = await link.log.last(LADDER.subject())
    await me.rotate_token()  # Any fighter's event wakes the ladder.
    await asyncio.sleep(1)
    assert await link.log.last(LADDER.subject()) == last_round

    standings = Standings()
    async for batch in read(link.log):
        for record in batch:
            standings.apply(record)
    served = (await me.leaderboard()).fighters
    assert [(f.id, f.rating) for f in served] == [(f.id, f.rating) for f in standings.board()]


async def test_new_code_is_placed_whatever_the_record(me):
    attempt = 0
    while (await me.me()).losses < 500:
        attempt += 1
        await me.submit(f"function onIdle(me) {{ me.wait() }} // {attempt}")
        await settled(me)
    assert (await me.me()).rank == "wanderer"

    version = (await me.submit(HOUSE_FIGHTERS["chunyang_master"].code)).version
    await settled(me)
    climb = [point.rating for point in (await me.me()).ratings if point.version == version]
    assert len(climb) == PLACEMENT_MATCHES
    assert (await me.me()).rank == (await me.fighter("chunyang_master")).rank == "master"
