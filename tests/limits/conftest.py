import httpx
import pytest

from tests.harness import free_port


@pytest.fixture
async def gateway(start):
    """`await gateway(**settings)` starts one more replica, and gives a client for its API."""
    clients = []

    async def gateway(**settings):
        port = free_port()
        await start("gateway", http_port=port, **settings)
        url, limits = f"http://127.0.0.1:{port}/api/v1", httpx.Limits(max_connections=None)
        clients.append(httpx.AsyncClient(base_url=url, timeout=120, limits=limits))
        return clients[-1]

    yield gateway
    for client in clients:
        await client.aclose()
