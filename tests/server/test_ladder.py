"""The ladder on real services. A house of three keeps it short."""

import asyncio
import json
import time

import pytest

from tests.audit import recorded
from tests.audit.conftest import KeyFile
from tests.audit.live import export, public_key
from tests.harness import eventually
from wulin.client import Client
from wulin.commands import ladder as ladder_command
from wulin_arena.ranking.board import Board
from wulin_arena.ranking.rules import ranking_rules
from wulin_audit.rule_checks.standings import SavedBoard
from wulin_audit.verification import verify
from wulin_eventlog.reading import read
from wulin_sandbox.house import HOUSE_FIGHTERS
from wulin_schemas.fighter import FIGHTER, ModerateFighter
from wulin_schemas.ladder import LADDER, ProposeRound
from wulin_schemas.match import MATCH

HOUSE = ("chunyang_master", "badao_master", "chunyang_novice")


@pytest.fixture
async def open_ladder(start, environment, monkeypatch, tmp_path):
    """Two replicas run it at once."""
    environment["WULIN_SEAL_KEY_FILE"] = str(KeyFile(tmp_path / "seal.key").path)
    house = {name: HOUSE_FIGHTERS[name] for name in HOUSE}
    monkeypatch.setattr("wulin_arena_sim.fighters.HOUSE_FIGHTERS", house)
    environment |= {"WULIN_LADDER": "true", "WULIN_RATE_LIMITS": "false"}

    async def open_ladder():
        for name in ("arena-sim", "arena-sim"):
            await start(name)

    return open_ladder


@pytest.fixture
async def me(environment):
    async with Client(environment["WULIN_URL"]) as client:
        yield client


async def at_rest(link):
    async def nothing_is_due():
        await asyncio.sleep(0.2)
        proposal = await link.bus.ask(ProposeRound(at_s=int(time.time())))
        return not proposal.round and not proposal.waiting

    await eventually(nothing_is_due, timeout_s=240)


def shown(fighters):
    return [(f.id, f.place, f.status, f.rating, f.low, f.high, f.matches) for f in fighters]


async def test_new_code_is_rated_afresh_and_the_ladder_then_rests(
    start, open_ladder, me, link, capsys
):
    for name in ("replay-store", "gateway"):
        await start(name)
    await open_ladder()
    await me.register("Li Xiaoyao")
    await me.submit("function onIdle() { null.x }")
    await at_rest(link)
    broken = await me.me()
    assert (broken.status, broken.rank, broken.low) == ("resting", "unranked", None)
    assert "only threw" in broken.last_move.text
    assert (await me.leaderboard()).fighters[-1].id == broken.id

    first_page = await me.leaderboard(0, 2)
    rest_then = (await me.leaderboard(2, 2)).fighters
    await me.submit(HOUSE_FIGHTERS["chunyang_adept"].code)
    await at_rest(link)
    mine, board = await me.me(), await me.leaderboard()
    ratings = {fighter.id: fighter.rating for fighter in board.fighters}
    assert ratings["chunyang_master"] > mine.rating > ratings["chunyang_novice"]
    assert (mine.status, mine.ratings[-1].rating) == ("settled", mine.rating)
    assert mine.low < mine.rating == mine.last_move.after < mine.high
    assert [each.id for each in mine.by_opponent] == [f for f in ratings if f in HOUSE]
    assert {each.map for each in mine.by_map} == set(ranking_rules().maps)
    wins = mine.versions[0].wins
    assert sum(each.wins for each in mine.by_map) == sum(e.wins for e in mine.by_opponent) == wins

    # The second page of the earlier board, though the order has changed since.
    assert shown(board.fighters[2:]) != shown(rest_then)
    assert shown((await me.leaderboard(2, 2, as_of=first_page.as_of)).fighters) == shown(rest_then)

    last_round = await link.log.last(LADDER.subject())
    await me.rotate_token()  # Any fighter's event wakes the ladder.
    await asyncio.sleep(1)
    assert await link.log.last(LADDER.subject()) == last_round

    folded = Board()
    async for batch in read(link.log):
        for record in batch:
            folded.apply(record)
    assert shown(board.fighters) == shown(folded.fighters())
    saved = SavedBoard(rest_then, first_page.rules)
    report = verify([await export(link)], await public_key(link), saved_board=saved)
    assert (report.verdict, report.checked.standings) == ("whole", 2)

    capsys.readouterr()
    await ladder_command.command(server=me.server)
    assert f"{mine.low} to {mine.high}" in capsys.readouterr().out
    await ladder_command.command(mine.id, server=me.server)
    assert mine.last_move.text in " ".join(capsys.readouterr().out.split())
    await ladder_command.command(server=me.server, json=True)
    assert json.loads(capsys.readouterr().out)["rules"] == ranking_rules().version


async def test_a_released_history_moves_to_the_new_ranking_and_verifies(
    start, open_ladder, me, link
):
    released = recorded.first()
    for code in released.code:
        await link.private.put(code.encode())
    for record in released.records:
        if any(kind.holds(record) for kind in (FIGHTER, MATCH, LADDER)):
            await link.jetstream.publish(record.subject, record.raw)
    for name in ("replay-store", "gateway"):
        await start(name)
    before, pinned = await me.leaderboard(), released.pinned("expected")["leaderboard"]
    assert before.rules == "1"
    assert [(f.id, f.rating) for f in before.fighters] == [(f["id"], f["rating"]) for f in pinned]

    without_ladder = await start("arena-sim", ladder=False)
    for fighter in before.fighters:
        if fighter.id not in HOUSE:
            await link.bus.ask(ModerateFighter(fighter=fighter.id, banned=True))
    await without_ladder.stop()
    await open_ladder()
    await at_rest(link)
    after = await me.leaderboard()
    assert (after.rules, after.fighters[-1].id) == (ranking_rules().version, "chunyang_novice")
    assert all(fighter.low < fighter.high for fighter in after.fighters)
    assert shown((await me.leaderboard(as_of=before.as_of)).fighters) == shown(before.fighters)

    report = verify([await export(link)], await public_key(link))
    assert (report.verdict, report.checked.standings) == ("whole", 1)
