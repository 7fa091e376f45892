"""`wulin setup`: the one command that may create or change streams."""

import os

from wulin.local.nats_server import OLDEST
from wulin_eventlog.streams import reaching_nats, set_up
from wulin_runtime.link import connect
from wulin_schemas.problems import Refusal


async def command(*, replicas: int | None = None, max_bytes: int | None = None) -> None:
    """Create the streams and buckets on the cluster at WULIN_NATS_URL. Safe to run again.

    Parameters
    ----------
    replicas
        How many NATS nodes keep each record. Default: as now, or 1.
    max_bytes
        The size at which the log refuses new records; -1 for the size of the disk. Default: as now.
    """
    async with connect(os.environ) as link:
        server = link.nats.connected_server_version
        if (server.major, server.minor, server.patch) < OLDEST:
            detail = f"Wulin needs nats-server {'.'.join(map(str, OLDEST))} or newer, not {server}."
            raise Refusal("old_nats_server", detail)
        with reaching_nats():
            await set_up(link.jetstream, replicas, max_bytes)
    print("The streams and buckets are in place.")
