import json
import socket

import pytest

from tests.paladin.conftest import demo, recording, short_tmp, start_proxy  # noqa: F401
from tests.workspace.people import Workspace
from wulin.client import Client
from wulin_arena_sim import trials
from wulin_workspace.creating import set_up_workspace


@pytest.fixture(autouse=True)
def no_time_limit(monkeypatch):
    """How much a gauntlet plays must not depend on the machine."""
    monkeypatch.setattr(trials, "GAUNTLET_S", float("inf"))


@pytest.fixture
async def story(start):
    for name in ("vault", "npc-agent", "mail-ingress", "mail-egress"):
        await start(name)


@pytest.fixture
async def paladin(start_proxy):  # noqa: F811
    proxy = await start_proxy()
    yield
    await proxy.stop()


@pytest.fixture
async def workspace(arena, environment, tmp_path):
    """Set up, with a `client` that acts for its fighter."""
    workspace = Workspace(tmp_path / "my agent")
    identity = await set_up_workspace(
        workspace.root, environment["WULIN_URL"], "Li", None, "pytest"
    )
    async with Client(identity.server, identity.token) as workspace.client:
        workspace.fighter = identity.id
        yield workspace
    workspace.close()


@pytest.fixture
def closed_url():
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{held.getsockname()[1]}"


@pytest.fixture
def offline(tmp_path, closed_url):
    """A workspace whose server is away."""
    workspace = Workspace(tmp_path / "offline")
    for folder in (".wulin", "mailbox"):
        (workspace / folder).mkdir(parents=True)
    identity = {"server": closed_url, "id": "li", "token": "fighter.li.secret"}
    (workspace / ".wulin/fighter.json").write_text(json.dumps(identity))
    yield workspace
    workspace.close()
