import httpx
import pytest

from wulin.client import Client


@pytest.fixture
async def arena(start):
    """The four services of the arena, with the ladder off."""
    return {n: await start(n) for n in ("arena-sim", "replay-store", "diagnostics", "gateway")}


@pytest.fixture
async def http(environment):
    async with httpx.AsyncClient(base_url=f"{environment['WULIN_URL']}/api/v1", timeout=90) as http:
        yield http


@pytest.fixture
async def me(arena, environment):
    """A client that acts for a new fighter, whose id is `me.id`."""
    async with Client(environment["WULIN_URL"]) as client:
        client.id = (await client.register("Li Xiaoyao", agent="pytest")).id
        yield client
