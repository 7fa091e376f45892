"""A durable consumer shared by a service's replicas: redelivery, postponing and parking."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Generic, TypeVar

import nats.errors
from nats.aio.msg import Msg
from nats.js.api import AckPolicy, ConsumerConfig
from nats.js.errors import NotFoundError
from prometheus_client import Counter, Gauge, Histogram

from wulin_eventlog.causes import Cause, caused_by
from wulin_eventlog.consumers import record_in
from wulin_eventlog.streams import LOG_STREAM, reaching_nats
from wulin_runtime.alarms import Alarms
from wulin_runtime.link import Link
from wulin_runtime.settings import ServiceSettings
from wulin_runtime.tracing import span
from wulin_schemas.envelope import Event, Kind, NeedsUpgrade, Record
from wulin_schemas.problems import Refusal, Unavailable

E = TypeVar("E", bound=Event)

_MAX_UNFINISHED = 100_000
_UPGRADE_PAUSE_IN_RETRIES = 5
_UPGRADE_ALARM_IN_RETRIES = 60

HANDLED = Counter("wulin_reaction_records", "Records handled", ["reaction", "outcome"])
SECONDS = Histogram("wulin_reaction_seconds", "Time spent on one record", ["reaction"])
LAG = Gauge("wulin_reaction_lag", "Records that no replica has finished yet", ["reaction"])
PARKED = Gauge("wulin_parked_records", "Records that a reaction has given up on", ["reaction"])

logger = logging.getLogger(__name__)


class Postponed(Exception):
    """Not now, and through nobody's fault. The record comes back and is never parked for it."""

    def __init__(self, delay_s: float) -> None:
        self.delay_s = delay_s


class Reaction(Generic[E]):
    def __init__(
        self,
        link: Link,
        settings: ServiceSettings,
        service: str,
        name: str,
        kind: Kind[E],
        handler: Callable[[Record, E], Awaitable[None]],
        alarms: Alarms | None = None,
        only: Callable[[E], bool] | None = None,
    ) -> None:
        self.name = name
        self.kind = kind
        self.durable = f"{service}-{name}"
        self.lag = 0
        self._link = link
        self._settings = settings
        self._service = service
        self._handler = handler
        self._only = only
        self._alarms = alarms or Alarms()
        for outcome in ("done", "postponed", "failed", "parked"):
            HANDLED.labels(self.durable, outcome)

    async def declare(self) -> None:
        """Create the consumer, or give an existing one today's settings."""
        config = ConsumerConfig(
            durable_name=self.durable,
            filter_subject=self.kind.subject(),
            ack_policy=AckPolicy.EXPLICIT,
            ack_wait=self._settings.ack_wait_s,
            max_ack_pending=_MAX_UNFINISHED,
        )
        with reaching_nats():
            await self._link.jetstream.add_consumer(LOG_STREAM, config)

    async def check(self) -> None:
        """Measure the lag. A deleted consumer starts over, which handlers must bear anyway."""
        with reaching_nats():
            try:
                info = await self._link.jetstream.consumer_info(LOG_STREAM, self.durable)
            except NotFoundError:
                logger.warning("consumer %s is gone; creating it again", self.durable)
                return await self.declare()
        self.lag = (info.num_pending or 0) + (info.num_ack_pending or 0)
        LAG.labels(self.durable).set(self.lag)
        return None

    async def count_parked(self) -> None:
        PARKED.labels(self.durable).set(await self._link.parking.count(self._service, self.name))

    def skips(self, message: Msg) -> bool:
        """True if the record has no event for the handler. `deliver` reports one that is unread."""
        if self._only is None:
            return False
        with suppress(Exception):
            if not any(map(self._only, self.kind.events(record_in(message)))):
                HANDLED.labels(self.durable, "done").inc()
                return True
        return False

    async def deliver(self, message: Msg) -> None:
        record = record_in(message)
        heartbeat = asyncio.create_task(self._keep_claim(message))
        try:
            with SECONDS.labels(self.durable).time():
                outcome, delay_s = await self._attempt(record, message.metadata.num_delivered > 1)
        finally:
            heartbeat.cancel()
        HANDLED.labels(self.durable, outcome).inc()
        # If this word is lost, the record comes again.
        with suppress(nats.errors.Error):
            await (message.ack() if delay_s is None else message.nak(delay_s))

    async def retry(self, sequence: int) -> None:
        record = await self._link.log.at(sequence)
        if record is None or not self.kind.holds(record):
            raise Refusal("not_found", f"Record {sequence} is not for {self.durable}.", 404)
        try:
            await self._handle(record)
        except Exception as error:
            failure = await self._link.parking.note(self._service, self.name, record, error)
            raise Refusal("failed_again", f"It failed again: {failure.error}", 409) from error
        await self._link.parking.clear(self._service, self.name, sequence)

    async def _attempt(self, record: Record, redelivered: bool) -> tuple[str, float | None]:
        """What came of it, and when to try again, if at all."""
        parking = self._link.parking
        try:
            try:
                await self._handle(record)
            except (Postponed, Unavailable, NeedsUpgrade):
                raise
            except Exception as error:
                failure = await parking.note(self._service, self.name, record, error)
                logger.exception("%s failed on record %d", self.durable, record.sequence)
                if failure.parked:
                    return "parked", None
                return "failed", self._settings.retry_s * 2 ** (failure.tries - 1)
            if redelivered:
                await parking.clear(self._service, self.name, record.sequence)
        except Postponed as postponed:
            return "postponed", postponed.delay_s
        except Unavailable as error:
            logger.warning("%s waits with record %d: %s", self.durable, record.sequence, error)
            return "postponed", self._settings.retry_s
        except NeedsUpgrade as unknown:
            retry_s = self._settings.retry_s
            detail = f"Records wait for an upgraded {self._service}. {unknown}"
            self._alarms.set("needs_upgrade", detail, lasts_s=retry_s * _UPGRADE_ALARM_IN_RETRIES)
            return "postponed", retry_s * _UPGRADE_PAUSE_IN_RETRIES
        return "done", None

    async def _handle(self, record: Record) -> None:
        with (
            caused_by(Cause.of(record)),
            span(f"react {self.durable}", "consumer", sequence=record.sequence),
        ):
            for stored in record.envelope.events:
                # An unknown type is not ours to handle. A newer version of a known one may be.
                if stored.type in self.kind.types:
                    event = self.kind.read(stored)
                    if self._only is None or self._only(event):
                        await self._handler(record, event)

    async def _keep_claim(self, message: Msg) -> None:
        while True:
            await asyncio.sleep(self._settings.ack_wait_s / 3)
            with suppress(nats.errors.Error):
                await message.in_progress()
