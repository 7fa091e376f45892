"""Playthroughs that the first release's bridge and planner recorded, with their games' files.

Three are of the demo. The last stops in each wait that was then `unknown`: a picture, a member's
page, a long battle, a long scene and the credits.
"""

import json
import shutil
from contextlib import aclosing
from pathlib import Path

import msgspec
import pytest

from wulin_pal_bridge_proxy.engine_pool import EnginePool, EngineSettings
from wulin_pal_engine.installation import Installation
from wulin_pal_engine.session import open_session
from wulin_schemas.playthrough import CommandPlayed

LAST_MODES = ("world", "world", "battle", "finished")


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    folder = tmp_path_factory.mktemp("released")
    shutil.unpack_archive(Path(__file__).with_name("released.tar.xz"), folder)
    return folder, json.loads((folder / "playthroughs.json").read_bytes())


async def replay(engine, folder, run):
    installation = Installation.at(engine, folder).as_recorded(run["data_hash"])
    async with open_session(installation, run["seed"]) as session:
        session.check_title(run["digest"])
        for played in msgspec.convert(run["commands"], list[CommandPlayed]):
            await session.repeat(played)
        return session.digest, (await session.do("look")).observation.mode


@pytest.mark.parametrize(("number", "mode"), [*enumerate(LAST_MODES)])
async def test_it_replays_to_the_same_digests(real_engine, released, number, mode):
    folder, runs = released
    run = runs[number]
    ended = await replay(real_engine, folder / run["game"], run)
    assert ended == (run["commands"][-1]["digest"], mode)


async def test_the_old_walkthrough_replays_on_todays_demo_and_recording(recording, demo, released):
    run = released[1][0]
    assert (await replay(recording, demo, run))[0] == run["commands"][-1]["digest"]


async def test_an_engine_is_launched_by_the_old_calls(recording, demo, short_tmp):
    settings = EngineSettings(sdlpal=str(recording), pal_data=str(demo))
    async with aclosing(EnginePool(settings)) as engines, engines.turn("a"):
        session = await engines.launch("a", await engines.installation(), 7)
        assert (session.digest, session.next_number) == (session.title_digest, 1)
        played = await session.play("choose 1")
        assert (engines.session("a").digest, session.next_number) == (played.digest, 2)
