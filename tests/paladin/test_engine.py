"""What only the real engine can show."""

import asyncio
import struct
import zlib
from random import Random

import pytest

from tests.harness import eventually
from tests.paladin import record, recorded_engine
from tests.paladin.scenarios import SEED, WALK
from wulin.pal.engine_setup import write_demo
from wulin_pal_engine import engine as engines
from wulin_pal_engine.installation import Installation
from wulin_pal_engine.session import Divergence, open_session
from wulin_paladin import liveness
from wulin_paladin.commands import Question
from wulin_paladin.demo import pack, story
from wulin_paladin.demo.random_player import next_command
from wulin_paladin.demo.script import SELF, Op


@pytest.fixture
def installation(real_engine, demo):
    return Installation.at(real_engine, demo)


@pytest.fixture
def altered(real_engine, start_proxy, new_game, tmp_path):
    """A playthrough of the demo with some scripts replaced, just after its opening."""

    async def altered(scripts):
        (folder := tmp_path / "altered").mkdir()
        for name, content in pack.build(scripts=story.SCRIPTS | scripts).items():
            (folder / name).write_bytes(content)
        await start_proxy(sdlpal=real_engine, pal_data=folder)
        game = await new_game()
        for line in WALK[:2]:
            await game.do(line)
        return game

    return altered


async def test_the_recording_is_what_the_engine_says_today(installation):
    assert await record.record(installation) == recorded_engine.load()


async def test_the_walkthrough_finishes_in_gbk(real_engine, tmp_path):
    write_demo(tmp_path, "gbk")
    async with open_session(Installation.at(real_engine, tmp_path), seed=0) as session:
        assert {(await session.play(line)).status for line in WALK} == {"done"}
        assert session.game.transcript.lines[-1].text == "全剧终"


async def test_a_random_run_replays_with_its_own_seed_and_no_other(installation):
    random, played = Random(1), []
    async with open_session(installation, SEED) as session:
        for line in WALK[:26]:
            played.append(await session.play(line))
        for _ in range(300):
            seen = (await session.report()).observation
            played.append(await session.play(next_command(random, seen)))

    async def replay(seed):
        async with open_session(installation, seed) as again:
            for command in played:
                await again.repeat(command)

    await replay(SEED)
    with pytest.raises(Divergence):
        await replay(SEED + 1)


async def test_real_time_changes_the_pace_and_nothing_else(installation):
    async with open_session(installation, SEED) as fast, open_session(installation, SEED) as slow:
        await slow.set_fast_forward(False)
        for line in WALK[:3]:
            assert await fast.play(line) == await slow.play(line)


async def test_a_screenshot_is_a_png_of_the_scene(installation):
    async with open_session(installation, SEED) as session:
        for line in WALK[:3]:
            await session.play(line)
        png = (await session.answer(Question("screenshot"))).screenshot
    assert struct.unpack(">II", png[16:24]) == (320, 200)
    pixels = zlib.decompress(png[png.index(b"IDAT") + 4 : -16])
    assert len(pixels) == 321 * 200
    assert len(set(pixels)) > 8


async def test_a_battle_interrupts_a_walk(altered):
    ambush = [(Op.SET_STATE, SELF, 0), (Op.BATTLE, story.WOLF_PACK)]
    game = await altered({"skip about": [(Op.IDLE, 5), (Op.CALL, "ambush")], "ambush": ambush})
    reply = await game.do("goto event 6")
    assert (reply.status, reply.reason, reply.observation.mode) == (
        "interrupted",
        "battle",
        "battle",
    )


async def test_an_endless_script_is_reported_stuck_and_undone(altered, monkeypatch):
    game = await altered({"elder": [(Op.JUMP, "elder")]})
    monkeypatch.setattr(liveness, "STUCK_AFTER_MS", 500)
    hanging = asyncio.create_task(game.do("interact 1"))

    async def is_stuck():
        return (await game.do("liveness")).liveness.verdict == "stuck"

    await eventually(is_stuck)
    with monkeypatch.context() as patch:
        patch.setattr(engines, "GIVE_UP_AFTER_MS", 500)
        assert (await hanging).reason == "engine_stuck"
    assert (await game.do("goto 44 14")).reason == "arrived"


async def test_the_credits_finish_the_game(altered):
    game = await altered({"elder": [(Op.THE_END,)]})
    assert (await game.do("interact 1")).observation.mode == "finished"
    assert (await game.do("key confirm")).reason == "finished"
    assert (await game.do("look")).observation.mode == "finished"


async def test_damaged_data_is_named_in_the_engines_words(real_engine, tmp_path):
    write_demo(tmp_path)
    (tmp_path / "map.mkf").write_bytes(b"\4\0\0\0")
    with pytest.raises(engines.EngineLost, match="Could not initialize"):
        async with open_session(Installation.at(real_engine, tmp_path), SEED):
            pass
