"""`wulin setup`: the one command that may create or change streams."""

import asyncio
import os
import sys
import time

import nats.errors
from nats.js import JetStreamContext
from nats.js.errors import APIError, ServiceUnavailableError

from wulin.local.nats_server import OLDEST
from wulin_eventlog.streams import set_up
from wulin_runtime.damage import Damaged, removed_streams
from wulin_runtime.link import connect
from wulin_schemas.problems import Refusal, Unavailable

_NO_PEERS = 10005


async def command(
    *, replicas: int | None = None, max_bytes: int | None = None, wait_s: float = 120
) -> None:
    """Create the streams and buckets on the cluster at WULIN_NATS_URL. Safe to run again.

    Parameters
    ----------
    replicas
        How many NATS nodes keep each record. Default: as now, or 1.
    max_bytes
        The size at which the log refuses new records; -1 for the size of the disk. Default: as now.
    wait_s
        How long to wait for a cluster whose nodes are still finding each other.
    """
    async with connect(os.environ) as link:
        server = link.nats.connected_server_version
        if (server.major, server.minor, server.patch) < OLDEST:
            detail = f"Wulin needs nats-server {'.'.join(map(str, OLDEST))} or newer, not {server}."
            raise Refusal("old_nats_server", detail)
        deadline, said = time.monotonic() + wait_s, None
        while obstacle := await _try_to_set_up(link.jetstream, replicas, max_bytes):
            if time.monotonic() > deadline:
                detail = f"NATS is not ready after {wait_s:g} s: {obstacle}. Are all its nodes up?"
                raise Unavailable("log_unavailable", detail)
            if obstacle != said:
                print(f"Waiting for NATS: {(said := obstacle)}.", file=sys.stderr)
            await asyncio.sleep(0.5)
    print("The streams and buckets are in place.")


async def _try_to_set_up(
    jetstream: JetStreamContext, replicas: int | None, max_bytes: int | None
) -> str | None:
    """What is in the way, if it will pass once a new cluster has formed."""
    try:
        if removed := await removed_streams(jetstream):
            raise Damaged("An empty stream would hide a loss, so nothing was set up.", removed)
        await set_up(jetstream, replicas, max_bytes)
    except APIError as error:
        cause = error.description or "JetStream does not answer"
        too_few_nodes = error.err_code == _NO_PEERS and "storage" not in cause
        if too_few_nodes or isinstance(error, ServiceUnavailableError):
            return cause
        raise Refusal("nats_refused", f"NATS refuses these streams: {cause}.") from None
    except nats.errors.Error as error:
        return str(error)
    return None
