"""The streams and buckets that Wulin keeps in NATS."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import nats.errors
from nats.js import JetStreamContext
from nats.js.api import DiscardPolicy, KeyValueConfig, StreamConfig
from nats.js.errors import NotFoundError

from wulin_schemas.envelope import LOG_SUBJECTS
from wulin_schemas.problems import Refusal, Unavailable

LOG_STREAM = "WULIN"
SEALS_STREAM = "WULIN_SEALS"
SEALS_SUBJECT = "wulin.seals"

PRIVATE_BUCKET = "wulin-private"
SNAPSHOTS_BUCKET = "wulin-snapshots"
PARKED_BUCKET = "wulin-parked"
RATES_BUCKET = "wulin-rates"
BUDGETS_BUCKET = "wulin-budgets"

_BUCKETS = (PRIVATE_BUCKET, SNAPSHOTS_BUCKET, PARKED_BUCKET, RATES_BUCKET, BUDGETS_BUCKET)
ALL_STREAMS = (LOG_STREAM, SEALS_STREAM, *(f"KV_{bucket}" for bucket in _BUCKETS))

RATES_TTL_S = 3600
BUDGETS_TTL_S = 2 * 86400


async def set_up(
    jetstream: JetStreamContext, replicas: int | None = None, max_bytes: int | None = None
) -> None:
    """Create what is missing and bring the rest to these settings. Nothing stored is touched.

    None keeps what the log has, which for a new one is one copy and no limit.
    """
    with suppress(NotFoundError):
        log = await jetstream.stream_info(LOG_STREAM)
        replicas, max_bytes = replicas or log.config.num_replicas, max_bytes or log.config.max_bytes
        # NATS would make it fit by dropping the oldest records.
        if 0 < (max_bytes or -1) < log.state.bytes:
            detail = f"The log holds {log.state.bytes} bytes already, more than {max_bytes}."
            raise Refusal("log_larger_than_limit", detail, 409)
    replicas, max_bytes = replicas or 1, max_bytes or -1
    await _keep_stream(jetstream, LOG_STREAM, f"{LOG_SUBJECTS}.>", replicas, max_bytes)
    await _keep_stream(jetstream, SEALS_STREAM, SEALS_SUBJECT, replicas, -1)
    for bucket in (
        KeyValueConfig(PRIVATE_BUCKET),
        KeyValueConfig(SNAPSHOTS_BUCKET),
        KeyValueConfig(PARKED_BUCKET),
        KeyValueConfig(BUDGETS_BUCKET, ttl=BUDGETS_TTL_S),
        KeyValueConfig(RATES_BUCKET, ttl=RATES_TTL_S),
    ):
        try:
            stored = (await jetstream.stream_info(f"KV_{bucket.bucket}")).config
        except NotFoundError:
            await jetstream.create_key_value(bucket, replicas=replicas)
        else:
            await jetstream.update_stream(stored, num_replicas=replicas)


async def _keep_stream(
    jetstream: JetStreamContext, name: str, subject: str, replicas: int, max_bytes: int
) -> None:
    config = StreamConfig(
        name=name,
        subjects=[subject],
        num_replicas=replicas,
        max_bytes=max_bytes,
        # A full log refuses new records; it never drops old ones.
        discard=DiscardPolicy.NEW,
        deny_delete=True,
        deny_purge=True,
    )
    try:
        await jetstream.update_stream(config)
    except NotFoundError:
        await jetstream.add_stream(config)


@contextmanager
def reaching_nats() -> Iterator[None]:
    """Turn whatever goes wrong with NATS into the one error that callers know to wait out."""
    try:
        yield
    except (nats.errors.Error, TimeoutError) as error:
        # Anyone may be shown this, and a storage error names NATS's files.
        cause = re.sub(r"/[^\s:']+", "…", str(error))
        raise Unavailable("log_unavailable", f"The log cannot be reached ({cause}).") from error
