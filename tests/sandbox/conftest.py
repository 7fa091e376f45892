import pytest

from wulin_sandbox.pool import Pool


@pytest.fixture
async def pool():
    async with Pool(1) as pool:
        yield pool
