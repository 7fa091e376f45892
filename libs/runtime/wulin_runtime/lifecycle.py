"""A service from start to SIGTERM."""

import asyncio
import gc
import logging
import signal
from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import AsyncExitStack, asynccontextmanager, suppress

from wulin_eventlog.streams import reaching_nats
from wulin_runtime.health import Health
from wulin_runtime.http import serving
from wulin_runtime.installed import SERVICES as SERVICES
from wulin_runtime.installed import check_service_name as check_service_name
from wulin_runtime.link import Connector
from wulin_runtime.logs import log_as_json
from wulin_runtime.service import Service, Wire
from wulin_runtime.settings import ServiceSettings, read_settings
from wulin_runtime.tracing import exporting
from wulin_schemas.problems import Unavailable

logger = logging.getLogger(__name__)


def wiring_of(name: str) -> Wire:
    check_service_name(name)
    wire: Wire = SERVICES[name].load()
    return wire


@asynccontextmanager
async def started(name: str, wire: Wire, environment: Mapping[str, str]) -> AsyncIterator[Service]:
    """Waits for NATS and the log for as long as it takes. Leaving the block drains the service."""
    settings = read_settings(ServiceSettings, environment)
    connector = Connector(name, environment)
    service: Service | None = None

    async def check_ready() -> None:
        if service is None:
            raise Unavailable("not_ready", f"{name} waits for NATS: {connector.last_error}.")
        await service.check_ready()

    health = Health(
        name, check_ready, lambda: not (service and connector.has_given_up(service.nats))
    )
    async with AsyncExitStack() as stack:
        if settings.health_port:
            await stack.enter_async_context(
                serving(health, settings.host, settings.health_port, lifespan="off")
            )
        client = await connector.open()
        stack.push_async_callback(connector.close, client)
        service = Service(name, connector.broker, client, environment)
        await _wait_for_log(service)
        await stack.enter_async_context(service.running(wire))
        yield service


async def serve(name: str, environment: Mapping[str, str]) -> None:
    log_as_json(name, read_settings(ServiceSettings, environment).log_level)
    wire = wiring_of(name)
    stop = asyncio.Event()

    async def live() -> None:
        async with AsyncExitStack() as stack:
            await _start_patiently(stack, name, wire, environment)
            on_stop(stop.set)
            # What the start has made is kept to the end, so no collection need look at it again.
            gc.freeze()
            logger.info("started")
            await stop.wait()
            logger.info("draining")

    def on_stop(action: Callable[[], object]) -> None:
        for number in (signal.SIGINT, signal.SIGTERM):
            asyncio.get_running_loop().add_signal_handler(number, action)

    life = asyncio.create_task(live())
    # Until it has started there is nothing to drain.
    on_stop(life.cancel)
    with exporting(name, environment), suppress(asyncio.CancelledError):
        await life


async def _start_patiently(
    stack: AsyncExitStack, name: str, wire: Wire, environment: Mapping[str, str]
) -> Service:
    """NATS may answer once and then hold an election, halfway through the wiring."""
    while True:
        try:
            with reaching_nats():
                return await stack.enter_async_context(started(name, wire, environment))
        except Unavailable as error:
            logger.warning("starting again: %s", error)
            await asyncio.sleep(1)


async def _wait_for_log(service: Service) -> None:
    while True:
        try:
            await service.log.end()
            return
        except Unavailable as error:
            logger.warning("waiting for the log; has `wulin setup` run? %s", error)
            await asyncio.sleep(1)
