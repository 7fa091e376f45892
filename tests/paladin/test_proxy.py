"""The proxy behind the gateway, on answers recorded from the real engine, and on that engine."""

import asyncio
import dataclasses
import os
import signal

import msgspec
import pytest

from tests.harness import AUDITOR_TOKEN, OPERATOR_TOKEN, eventually
from tests.paladin.playing import engine_pids, play
from tests.paladin.scenarios import MISHAPS, SEED, WALK
from wulin.client import Client
from wulin.pal.engine_setup import write_demo
from wulin.pal.history import replay_record
from wulin_client import paladin as pal
from wulin_client.paladin import Playthrough
from wulin_gateway.usecases import playthroughs as usecases
from wulin_pal_bridge_proxy import engine_pool
from wulin_pal_bridge_proxy.adapters.replicas import Replicas
from wulin_pal_engine import engine as engines
from wulin_pal_engine.installation import Installation
from wulin_pal_engine.session import Divergence
from wulin_paladin import liveness
from wulin_schemas.paladin import Reply
from wulin_schemas.playthrough import PLAYTHROUGH, CommandLine, PlayCommand
from wulin_schemas.problems import Refusal, Unavailable


async def code_of(call):
    with pytest.raises(Refusal) as caught:
        await call
    return caught.value.code


async def logged(link, game):
    return [record async for record in link.log.history(PLAYTHROUGH.subject(game.id))]


async def claims(link, game):
    return sum(b"PlaythroughClaimed" in record.raw for record in await logged(link, game))


async def test_the_walkthrough_finishes_and_replays(engine, start_proxy, new_game, link, demo):
    await start_proxy(sdlpal=engine)
    game = await new_game()
    replies = await play(game, WALK)
    assert {reply.status for reply in replies} == {"done"}
    assert "古玉" in [item.name for item in (await game.do("inventory")).inventory]

    heard = [line for reply in replies for line in reply.dialog]
    assert [line.seq for line in heard] == list(range(1, len(heard) + 1))
    assert (heard[1].speaker, heard[1].text) == ("青禾", "先去問問村長吧。")
    assert heard[-1].text == "全劇終"
    assert list((await game.do("dialog 7")).dialog) == heard[6:]
    assert [line async for entry in game.transcript() for line in entry.dialog] == heard

    records = await logged(link, game)
    assert len(records) == 1 + len(WALK)
    assert not any(line.text.encode() in record.raw for line in heard for record in records)
    assert game.client.token.encode() not in records[0].raw
    assert await replay_record(game, Installation.at(engine, demo)) == len(WALK)


async def test_every_mishap_is_explained_counted_and_compared(engine, start_proxy, start, new_game):
    await start_proxy(sdlpal=engine)
    await start("diagnostics")
    clumsy, idle = await new_game("clumsy"), await new_game("idle")
    replies = await play(clumsy, [line for line, _ in MISHAPS])
    assert [reply.reason for reply in replies] == [reason for _, reason in MISHAPS]
    assert all(reply.detail for reply in replies)
    await play(idle, ["dance"] * 30)

    report = await clumsy.diagnosis()
    assert (report.refused["no_path"], report.refused["not_enough_cash"]) == (3, 2)
    assert (report.playthrough.deaths, report.playthrough.loads) == (1, 1)
    report = await idle.diagnosis()
    assert [(each.first, each.last) for each in report.loops + report.stalls] == [(1, 30)] * 2

    query = {"milestone": ["scene:2", "flower=item:醒神花", "battle:1"]}
    table = await idle.client.call("GET", "/playthroughs/comparison", dict, query=query)
    numbers = {line: number for number, (line, _) in enumerate(MISHAPS, 1)}
    reached = {
        "scene:2": numbers["goto event 6"],
        "flower": numbers["interact 5"],
        "battle:1": None,
    }
    assert {row["agent"]: row["runs"][0]["milestones"] for row in table["agents"]} == {
        "clumsy": reached,
        "idle": dict.fromkeys(reached),
    }
    for bad in (["boss"], ["scene:1"] * 21):
        asking = idle.client.call("GET", "/playthroughs/comparison", dict, query={"milestone": bad})
        assert await code_of(asking) == "bad_milestone"


async def test_what_a_player_sees(start_proxy, new_game):
    await start_proxy()
    game = await new_game()
    replies = await play(game, WALK[:2])
    look = await game.do("look")
    seen = look.observation
    assert (seen.scene, seen.position, seen.tile, seen.facing) == (
        1,
        (43, 14),
        (14, 28, 1),
        "south",
    )
    kinds = {event.id: event.kind for event in seen.events}
    assert (kinds[1], kinds[5], kinds[6]) == ("person", "searchable", "exit")
    assert look.map[2:6] == ("#..P....##", "#.......##", "#.........", "#..@......")
    assert (await game.do("party")).party[0].spells[0].name == "流火"

    replies += await play(game, WALK[2:])
    shop = replies[WALK.index("buy 青竹杖")].observation.menu
    assert (shop.kind, shop.cursor, shop.options[1].price) == ("shop", 2, 60)
    # Such JSON runs at over 2.3 bytes a token; the manual has the count.
    assert max(len(msgspec.json.encode(reply.observation)) for reply in replies) < 1150


async def test_only_the_owner_plays_and_reads(start_proxy, new_game, environment):
    await start_proxy()
    mine, theirs = await new_game(), await new_game()
    await play(mine, WALK[: WALK.index("save 1") + 1])

    async def outcomes(token):
        async with Client(environment["WULIN_URL"], token) as wulin:
            found = []
            for part in ("transcript", "saves/1", "record", "commands", "stop"):
                body = CommandLine("look") if part == "commands" else None
                method = "POST" if part in ("commands", "stop") else "GET"
                try:
                    await wulin.send(method, f"/api/v1/playthroughs/{mine.id}/{part}", body)
                    found.append("ok")
                except Refusal as refusal:
                    found.append(refusal.problem.status)
            return found

    assert await outcomes(None) == [401] * 5
    assert await outcomes(f"playthrough.{mine.id}.guess") == [401] * 5
    assert await outcomes(theirs.client.token) == [403] * 5
    assert await outcomes(AUDITOR_TOKEN) == [401, 401, "ok", 401, 401]
    assert await outcomes(OPERATOR_TOKEN) == [401, 401, "ok", 401, "ok"]
    assert await outcomes(mine.client.token) == ["ok", "ok", "ok", 409, "ok"]
    assert len(engine_pids()) == 1


async def test_the_operator_alone_chooses_the_engine_and_may_keep_it(
    start_proxy, start, environment
):
    await start_proxy()
    await start("gateway", pal_operator_only=True)
    async with Client(environment["WULIN_URL"]) as wulin:
        assert await code_of(pal.start(wulin, "", SEED)) == "no_token"
        wulin.token = OPERATOR_TOKEN
        for bad in ({"engine": "/bin/sh"}, {"seed": -1}, {"agent": "x" * 81}, {"agent": "\x1b[2J"}):
            with pytest.raises(Refusal) as caught:
                await wulin.call("POST", "/playthroughs", dict, bad)
            assert caught.value.problem.status in (400, 422)
        game = await Playthrough.start(wulin, seed=SEED)
        assert await code_of(game.do("x" * 401)) == "line_too_long"


async def test_with_no_engine_it_says_how_to_attach_one(start_proxy, new_game):
    await start_proxy(sdlpal="")
    with pytest.raises(Refusal, match="WULIN_SDLPAL"):
        await new_game()


async def test_a_broken_installation_does_not_show_its_path(start_proxy, new_game, tmp_path):
    await start_proxy(pal_data=tmp_path / "my-games")
    with pytest.raises(Refusal, match="wulin pal doctor") as caught:
        await new_game()
    assert (caught.value.code, "my-games" in str(caught.value)) == ("no_game_data", False)


async def test_a_repeated_start_gives_the_same_playthrough(start_proxy, start, environment):
    await start_proxy()
    await start("gateway")
    key = "k" * usecases.MIN_START_KEY_CHARS
    async with Client(environment["WULIN_URL"]) as wulin:
        first = await pal.start(wulin, "a", SEED, key)
        assert await pal.start(wulin, "a", SEED, key) == first
        assert await code_of(pal.start(wulin, "b", SEED, key)) == "idempotency_key_reused"
        assert await code_of(pal.start(wulin, "a", SEED, key[1:])) == "bad_idempotency_key"
        wulin.token = first.token
        assert (await Playthrough(wulin).do(WALK[0])).number == 1
    assert len(engine_pids()) == 1


async def test_a_repeated_command_runs_once_even_across_a_restart(start_proxy, new_game):
    proxy = await start_proxy()
    game = await new_game()
    path = f"/playthroughs/{game.id}/commands"

    def send():
        return game.client.call("POST", path, Reply, CommandLine(WALK[0]), key="once")

    first, second = await asyncio.gather(send(), send())
    await proxy.stop()
    await start_proxy()
    assert first == second == await send()
    assert (first.number, len(first.dialog), (await game.do(WALK[1])).number) == (1, 2, 2)
    # A copy that a slow link has held back comes after the next command.
    assert await code_of(send()) == "command_superseded"
    assert (await game.do(WALK[2])).number == 3

    def note(key):
        return game.client.call("POST", path, Reply, CommandLine("note Buy rice"), key=key)

    assert await note("first") == await note("first")
    await game.do(WALK[3])
    assert await code_of(note("first")) == "command_superseded"
    await note("second")
    assert [entry.note for entry in (await game.do("journal")).journal].count("Buy rice") == 2


async def test_replicas_pass_commands_to_the_holder(start_proxy, new_game, link):
    for _ in range(3):
        await start_proxy()
    game = await new_game()
    assert {reply.status for reply in await play(game, WALK)} == {"done"}
    assert (await claims(link, game), len(engine_pids())) == (1, 1)
    await game.stop()
    assert engine_pids() == []


async def test_replicas_that_think_each_other_dead_keep_one_history(
    start_proxy, new_game, link, monkeypatch, recording, demo
):
    async def never(*_):
        return False

    monkeypatch.setattr(Replicas, "is_another_alive", never)
    for _ in range(2):
        await start_proxy()
    game = await new_game()
    assert [reply.number for reply in await play(game, WALK[:24])] == list(range(1, 25))
    assert await claims(link, game) > 1
    assert await replay_record(game, Installation.at(recording, demo)) == 24


async def test_a_command_that_the_log_did_not_take_is_undone(start_proxy, new_game, link):
    proxy = await start_proxy()
    game = await new_game()
    append = proxy.log.append

    async def fail_once(*_, **__):
        proxy.log.append = append
        raise Unavailable("log_unavailable", "")

    proxy.log.append = fail_once
    assert (
        await code_of(link.bus.ask(PlayCommand(id=game.id, command=WALK[0]))) == "log_unavailable"
    )
    assert (await game.do("look")).observation.menu.kind == "title"


async def test_a_dead_or_frozen_engine_is_reported_and_replaced(start_proxy, new_game, monkeypatch):
    await start_proxy()
    game = await new_game()
    await play(game, WALK[:3])

    async def verdict_is(verdict):
        return (await game.do("liveness")).liveness.verdict == verdict

    assert await verdict_is("waiting")
    os.kill(*engine_pids(), signal.SIGKILL)
    await eventually(lambda: verdict_is("dead"))
    assert (await game.do(WALK[3])).reason == "choice"

    os.kill(*engine_pids(), signal.SIGSTOP)
    with monkeypatch.context() as patch:
        patch.setattr(liveness, "STUCK_AFTER_MS", 1000)
        patch.setattr(engines, "GIVE_UP_AFTER_MS", 1000)
        assert await verdict_is("stuck")
        assert (await game.do(WALK[4])).reason == "engine_stuck"
    assert "cash +120" in (await game.do(WALK[4])).changes


async def test_an_idle_engine_makes_room_and_comes_back(start_proxy, new_game, monkeypatch):
    await start_proxy(pal_engines=1)
    first = await new_game()
    await play(first, WALK[:3])
    assert await code_of(new_game()) == "engines_busy"
    monkeypatch.setattr(engine_pool, "IDLE_BEFORE_EVICTION_S", 0)
    await (await new_game()).do(WALK[0])
    assert (await first.do(WALK[3])).reason == "choice"
    assert len(engine_pids()) == 1


async def test_commands_beyond_a_short_queue_are_turned_away():
    table, go_on = engine_pool.EnginePool(engine_pool.EngineSettings()), asyncio.Event()

    async def take_a_turn():
        async with table.turn("one"):
            await go_on.wait()

    waiting = [
        asyncio.create_task(take_a_turn()) for _ in range(1 + engine_pool.MAX_WAITING_COMMANDS)
    ]
    await asyncio.sleep(0)
    assert await code_of(take_a_turn()) == "playthrough_busy"
    go_on.set()
    await asyncio.gather(*waiting)


async def test_a_replay_finds_the_first_difference(
    start_proxy, new_game, recording, demo, tmp_path
):
    await start_proxy()
    game = await new_game()
    await play(game, WALK[:6])
    write_demo(tmp_path / "gbk", "gbk")
    other_data = Installation.at(recording, tmp_path / "gbk")
    assert await code_of(replay_record(game, other_data)) == "other_game_data"

    [page] = [page async for page in game.record()]
    for index in (2, 4):
        page.commands[index] = msgspec.structs.replace(page.commands[index], digest="altered")

    async def altered():
        yield page

    game.record = altered
    with pytest.raises(Divergence, match=r"command 3 \('interact 1'\): the log has altered"):
        await replay_record(game, Installation.at(recording, demo))


async def test_a_long_record_comes_in_pages(start_proxy, new_game):
    await start_proxy()
    game = await new_game()
    await play(game, ["dance"] * 270)
    pages = [page async for page in game.record()]
    assert len(pages) > 1
    assert [each.number for page in pages for each in page.commands] == list(range(1, 271))


async def test_starts_and_commands_have_a_rate(start_proxy, new_game, monkeypatch):
    await start_proxy()
    game = await new_game()
    for name in ("STARTS", "COMMANDS"):
        monkeypatch.setattr(usecases, name, dataclasses.replace(getattr(usecases, name), most=0))
    path = f"/playthroughs/{game.id}/commands"
    assert (
        await code_of(game.client.call("POST", path, Reply, CommandLine("look"))) == "rate_limited"
    )
    assert await code_of(new_game()) == "rate_limited"
