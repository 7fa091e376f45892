"""`wulin audit witness`."""

import asyncio
import signal
from collections.abc import Awaitable
from contextlib import AsyncExitStack, suppress
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter, validators

from wulin.history.trust import read_public_key
from wulin.options import Flag
from wulin.printing import say
from wulin.witness.folder import WitnessFolder, open_witness
from wulin.witness.following import cosign_latest
from wulin.witness.routes import application
from wulin_audit.notes import PublicKey
from wulin_audit.witnessing.protocol import OtherSize
from wulin_client.server import Client
from wulin_runtime.http import serving
from wulin_schemas.problems import Refusal

MAX_CONNECTIONS = 100


async def witness(
    folder: Path,
    *,
    key: str,
    server: str | None = None,
    port: Annotated[int | None, Parameter(validator=validators.Number(gte=1, lte=65535))] = None,
    host: str = "127.0.0.1",
    name: str | None = None,
    every: Annotated[float, Parameter(validator=validators.Number(gte=1, lte=86400))] = 30,
    once: Flag = False,
) -> None:
    """Cosign a server's checkpoints for as long as each extends the one before.

    Parameters
    ----------
    folder
        For this witness's key, its last checkpoint and its evidence. It is made if it is missing.
    key
        The log's public key, or a file that holds it.
    server
        Fetch checkpoints from this address. It needs no open port here.
    port
        Take checkpoints that a log sends, as c2sp.org/tlog-witness says.
    host
        The address that --port listens on.
    name
        For a new witness, such as example.org/witness.
    every
        Seconds between two fetches.
    once
        Fetch one checkpoint and stop. Exits 1 if it was not cosigned.
    """
    if not server and (once or not port):
        raise Refusal("bad_flags", "Give --server to fetch checkpoints, or --port to take them.")
    trusted = read_public_key(key)
    async with AsyncExitStack() as stack:
        own = stack.enter_context(open_witness(folder, name, [trusted]))
        client = await stack.enter_async_context(Client(server)) if server else None
        if port:
            app = application(own)
            await stack.enter_async_context(
                serving(app, host, port, limit_concurrency=MAX_CONNECTIONS)
            )
        url = f" http://{host}:{port}" if port else ""
        say(f"For a policy:\nwitness {own.key.name} {own.key}{url}")
        if client and once:
            say(await cosign_latest(own, client, trusted))
        elif client:
            await _until_stopped(_follow(own, client, trusted, every))
        else:
            await _until_stopped(asyncio.Event().wait())


async def _until_stopped(work: Awaitable[object]) -> None:
    working = asyncio.ensure_future(work)
    for stop in (signal.SIGINT, signal.SIGTERM):
        asyncio.get_running_loop().add_signal_handler(stop, working.cancel)
    with suppress(asyncio.CancelledError):
        await working


async def _follow(own: WitnessFolder, server: Client, trusted: PublicKey, every_s: float) -> None:
    said = None
    while True:
        try:
            outcome = await cosign_latest(own, server, trusted)
        except OtherSize:
            continue
        except Refusal as refusal:
            outcome = f"Not cosigned: {refusal}"
        if outcome != said:
            say(said := outcome)
        await asyncio.sleep(every_s)
