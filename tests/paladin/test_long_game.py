"""The ending, the score, the memory and checkpoints, through the gateway and the proxy."""

import pytest

from tests.paladin.playing import play
from tests.paladin.scenarios import SEED, TRAVELS, TRAVELS_FROM, WALK
from wulin.pal.history import replay_record
from wulin_eventlog.buckets import Bucket
from wulin_eventlog.streams import PRIVATE_BUCKET
from wulin_pal_engine.installation import Installation
from wulin_pal_engine.session import Session, open_session
from wulin_paladin import checkpoints

QUESTIONS = ["look", "party", "inventory", "events", "dialog", "journal", "notes", "scene 1"]


@pytest.fixture
def repeated(monkeypatch):
    """The numbers of the commands whose inputs were sent to an engine again."""
    numbers, repeat = [], Session.repeat

    async def counted(session, played):
        numbers.append(played.number)
        await repeat(session, played)

    monkeypatch.setattr(Session, "repeat", counted)
    return numbers


async def test_the_ending_is_for_good(engine, start_proxy, new_game):
    proxy = await start_proxy(sdlpal=engine)
    game = await new_game()
    replies = await play(game, WALK)
    reached = [name for reply in replies if reply.progress for name in reply.progress.reached]
    assert reached == ["The flower", "The grove", "The cave", "The ogre", "The jade"]
    assert [reply.observation.mode for reply in replies].index("finished") == len(WALK) - 1

    await proxy.stop()
    await start_proxy(sdlpal=engine)
    for line in ("load 1", "key menu", "note more"):
        reply = await game.do(line)
        assert (reply.status, reply.reason, reply.number) == ("refused", "finished", None)
    assert (reply.progress.score, reply.progress.of, reply.progress.finished) == (5, 5, True)
    assert (await game.do("look")).observation.mode == "finished"


async def test_travel_and_recall_use_only_what_was_seen(engine, start_proxy, new_game):
    await start_proxy(sdlpal=engine)
    game = await new_game()
    await play(game, TRAVELS_FROM)
    replies = await play(game, [line for line, _ in TRAVELS])
    assert [reply.reason for reply in replies] == [reason for _, reason in TRAVELS]
    assert "Came to scene 1, by way of 2." in [reply.detail for reply in replies]
    assert replies[-1].detail.startswith("The way on from scene 2 is event 11. Event 9 is in the")

    scenes = (await game.do("scenes")).scenes
    assert [(each.scene, each.leads_to) for each in scenes] == [(1, (2,)), (2, (1, 3)), (3, (2,))]
    village = {seen.id: seen for seen in (await game.do("scene 1")).scenes[0].events}
    assert (village[1].name, village[1].tried, village[6].to_scene) == ("村長", True, 2)
    [errand] = (await game.do("journal 山魈偷走")).journal
    assert (errand.scene, errand.event) == (1, 1)
    assert (await (await new_game()).do("scenes")).scenes == ()


async def test_a_resume_begins_at_the_last_checkpoint(
    engine, start_proxy, new_game, link, demo, monkeypatch, repeated
):
    monkeypatch.setattr(checkpoints, "EVERY_COMMANDS", 10)
    proxy = await start_proxy(sdlpal=engine)
    game = await new_game()
    pause = WALK.index("goto event 10")
    for number, line in enumerate(WALK[:pause]):
        await play(game, [f"note 第{number}步，还在走", line])
    before = await play(game, QUESTIONS)
    [page] = [page async for page in game.record()]
    _, last = [played.checkpoint for played in page.commands if played.checkpoint]

    async def after_a_restart():
        nonlocal proxy
        await proxy.stop()
        proxy = await start_proxy(sdlpal=engine)
        repeated.clear()
        return await play(game, QUESTIONS)

    assert await after_a_restart() == before
    assert repeated == list(range(last.number, pause + 1))

    # Without its checkpoint, the recorded inputs still give the same game.
    await Bucket(link.jetstream, PRIVATE_BUCKET).put(last.part_hashes[0], b"damaged")
    assert await after_a_restart() == before
    assert repeated == list(range(1, pause + 1))

    assert (await play(game, WALK[pause:]))[-1].progress.finished
    assert await replay_record(game, Installation.at(engine, demo)) == len(WALK)


async def test_a_game_plays_on_in_a_new_engine_as_in_the_old(real_engine, demo, monkeypatch):
    """Up to the first battle, since each engine has its own dice."""
    lines = [*TRAVELS_FROM, "party", "load 1", "dance", "screenshot", "inventory", "goto event 6"]

    async def replies(every):
        monkeypatch.setattr(checkpoints, "EVERY_COMMANDS", every)
        async with open_session(Installation.at(real_engine, demo), SEED) as session:
            found = await play(session, lines)
            return found, sum(bool(played.checkpoint) for played in session.history)

    (moved, moves), (stayed, _) = await replies(every=1), await replies(every=1000)
    assert (moved, moves > 10) == (stayed, True)
