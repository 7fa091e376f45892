import os
import shutil
import tempfile

import pytest

from tests.paladin import recorded_engine
from tests.paladin.scenarios import SEED
from wulin.client import Client
from wulin.pal.engine_setup import write_demo
from wulin_client.paladin import Playthrough
from wulin_pal_engine.session import Session


@pytest.fixture(scope="session")
def demo(tmp_path_factory):
    write_demo(folder := tmp_path_factory.mktemp("demo"))
    return folder


@pytest.fixture(scope="session")
def real_engine():
    if not os.environ.get("WULIN_SDLPAL"):
        pytest.skip("WULIN_SDLPAL names no SDLPAL engine")
    return os.environ["WULIN_SDLPAL"]


@pytest.fixture(scope="session")
def recording(tmp_path_factory):
    return recorded_engine.write_program(tmp_path_factory.mktemp("recording") / "engine")


@pytest.fixture(params=["recording", "real_engine"])
def engine(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def short_tmp(monkeypatch):
    """A socket's path has about 100 bytes, which `tmp_path` may use up."""
    folder = tempfile.mkdtemp()
    monkeypatch.setattr(tempfile, "tempdir", folder)
    yield folder
    shutil.rmtree(folder)


@pytest.fixture
def start_proxy(short_tmp, start, recording, demo, monkeypatch):
    async def no_picture(_):
        return None

    monkeypatch.setattr(Session, "picture", no_picture)

    async def start_proxy(**settings):
        return await start("pal-bridge-proxy", **{"sdlpal": recording, "pal_data": demo} | settings)

    return start_proxy


@pytest.fixture
async def new_game(start, environment):
    """`await new_game()` is a playthrough through the gateway, with its `client` at hand."""
    await start("gateway")
    clients = []

    async def new_game(agent="pytest", seed=SEED):
        clients.append(client := Client(environment["WULIN_URL"]))
        game = await Playthrough.start(client, agent, seed)
        game.client = client
        return game

    yield new_game
    for client in clients:
        await client.__aexit__()
