import httpx
import pytest

from wulin.client import Client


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
