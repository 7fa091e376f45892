import gc
import time
from contextlib import AsyncExitStack
from itertools import count

import pytest
from hypothesis import HealthCheck, settings

from tests.harness import ARENA, AUDITOR_TOKEN, OPERATOR_TOKEN, NatsServer, eventually, free_port
from tests.mail.mail_tools import certificate, running_relay
from wulin.start_up import collect_garbage_less_often
from wulin_eventlog.streams import set_up
from wulin_runtime.lifecycle import started, wiring_of
from wulin_runtime.link import connect
from wulin_sandbox.pool import Pool, usable_cores
from wulin_schemas.problems import Unavailable

settings.register_profile(
    "seeded", derandomize=True, deadline=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")
collect_garbage_less_often()

# These start first, so that no core waits for one of them at the end.
_LONGEST = ("chaos/", "deploy/", "fuzz/", "web/", "studies/", "workspace/", "story/", "server/")


def pytest_collection_modifyitems(items):
    def place(item):
        path = item.nodeid.removeprefix("tests/")
        return next((n for n, each in enumerate(_LONGEST) if path.startswith(each)), len(_LONGEST))

    items.sort(key=place)
    # Otherwise every full collection of garbage walks all the modules and tests.
    gc.freeze()


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_auto_num_workers():
    """Twice the cores, since many tests wait for a server."""
    return 2 * usable_cores()


@pytest.fixture(scope="session", autouse=True)
def no_public_certificates(tmp_path_factory):
    """Tests reach only loopback, and each HTTP client would take 0.1 s to load them."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SSL_CERT_FILE", str(certificate(tmp_path_factory.mktemp("trusted"))[0]))
        yield


@pytest.fixture
def one_day():
    """Daily rates and budgets start again at midnight, UTC, so wait for it if it is near."""
    if (until_midnight_s := -time.time() % 86_400) < 120:
        time.sleep(until_midnight_s)


@pytest.fixture
def nats(tmp_path, one_day):
    server = NatsServer(tmp_path / "nats")
    server.start()
    yield server
    server.kill()


@pytest.fixture
def environment(nats, tmp_path):
    """The settings that every service of one test shares."""
    http_port = free_port()
    return {
        "WULIN_NATS_URL": nats.url,
        "WULIN_HTTP_PORT": str(http_port),
        "WULIN_URL": f"http://127.0.0.1:{http_port}",
        "WULIN_PUBLIC_URL": f"http://127.0.0.1:{http_port}",
        "WULIN_SMTP_PORT": str(free_port()),
        "WULIN_OPERATOR_TOKEN": OPERATOR_TOKEN,
        "WULIN_AUDITOR_TOKEN": AUDITOR_TOKEN,
        "WULIN_SECRET": "a-server-secret-for-tests",
        "WULIN_OUTBOX": str(tmp_path / "outbox"),
        "WULIN_VAULT_DIR": str(tmp_path / "vault"),
        "WULIN_LADDER": "false",
        "WULIN_WORKERS": "1",
        "WULIN_RETRY_S": "0.05",
    }


@pytest.fixture
async def link(environment):
    """A link to a fresh NATS whose streams are set up."""
    async with connect(environment) as link:
        await set_up(link.jetstream)
        yield link


@pytest.fixture
async def start(link, environment, tmp_path):
    """`await start("vault", smtp_port=25)` runs a service in this process until the test ends.

    It returns once the service is ready; `await service.stop()` drains it sooner.
    """
    replica = count()

    async def start(name, wire=None, wait=True, **settings):
        own = {"data_dir": tmp_path / f"{name}-{next(replica)}"} | settings
        variables = environment | {f"WULIN_{key.upper()}": str(v) for key, v in own.items()}
        life = await everything.enter_async_context(AsyncExitStack())
        service = await life.enter_async_context(started(name, wire or wiring_of(name), variables))
        service.stop = life.aclose
        if wait:
            await eventually(lambda: _is_ready(service))
        return service

    async with AsyncExitStack() as everything:
        yield start


@pytest.fixture
async def arena(start):
    """The four services of the arena, with the ladder off."""
    return {name: await start(name) for name in ARENA}


@pytest.fixture
async def pool():
    async with Pool(1) as pool:
        yield pool


@pytest.fixture
async def relay():
    async with running_relay() as relay:
        yield relay


async def _is_ready(service):
    try:
        await service.check_ready()
    except Unavailable:
        return False
    return True
