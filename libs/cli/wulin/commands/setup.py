"""`wulin setup`: the one command that may create or change streams."""

import os

from wulin_eventlog.streams import reaching_nats, set_up
from wulin_runtime.link import connect


async def command(*, replicas: int = 1, max_bytes: int = -1) -> None:
    """Create the streams and buckets on the cluster at WULIN_NATS_URL. Safe to run again.

    Parameters
    ----------
    replicas
        How many NATS nodes keep each record.
    max_bytes
        The size at which the log refuses new records; -1 for the size of the disk.
    """
    async with connect(os.environ) as link:
        with reaching_nats():
            await set_up(link.jetstream, replicas, max_bytes)
    print("The streams and buckets are in place.")
