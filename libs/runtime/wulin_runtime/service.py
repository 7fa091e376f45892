"""What a service's `wire` function is handed to say what the service does."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine, Mapping
from contextlib import AbstractAsyncContextManager, AsyncExitStack, asynccontextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import msgspec
import nats.errors
from faststream.nats import NatsBroker
from faststream.nats.message import NatsMessage
from nats.aio.client import Client
from nats.aio.msg import Msg

from wulin_eventlog.projections import Projection, Projector
from wulin_runtime.alarms import Alarms
from wulin_runtime.answers import answer
from wulin_runtime.append_guard import GuardedJetStream
from wulin_runtime.heartbeats import HeartbeatSender
from wulin_runtime.link import Link
from wulin_runtime.reactions import Reaction
from wulin_runtime.rebuilding import rebuild_on_request
from wulin_runtime.replicas import answer_replica_queries
from wulin_runtime.settings import ServiceSettings, read_settings
from wulin_runtime.tracing import traced_log
from wulin_runtime.work_queue import WorkQueue
from wulin_schemas.envelope import Event, Kind, Record
from wulin_schemas.problems import Refusal, Unavailable
from wulin_schemas.requests import CheckReady, Request, RetryParked, subject_of

T = TypeVar("T")
E = TypeVar("E", bound=Event)
R = TypeVar("R", bound=Request[Any])
S = TypeVar("S", bound=msgspec.Struct)

Job = Callable[[], Coroutine[Any, Any, None]]
Wire = Callable[["Service"], Awaitable[None]]

_MAX_REQUESTS_AT_ONCE = 256
_CONSUMER_CHECK_S = 3
_PARKED_CHECK_S = 10

logger = logging.getLogger(__name__)


class Service(Link):
    def __init__(
        self, name: str, broker: NatsBroker, client: Client, environment: Mapping[str, str]
    ) -> None:
        super().__init__(client, environment)
        self.name = name
        self.log = traced_log(GuardedJetStream(client), self.log.user)
        self.common = self.settings(ServiceSettings)
        self.alarms = Alarms()
        self._broker = broker
        self._state: str | None = "starting"
        self._reactions: dict[str, Reaction[Any]] = {}
        self._queues: list[WorkQueue] = []
        self._answers: dict[str, Callable[[Msg], Awaitable[bytes]]] = {}
        self._answering: list[Any] = []
        self._projectors: list[Projector] = []
        self._jobs: list[Job] = []
        self._checks: list[Callable[[], Awaitable[None]]] = []
        self._resources = AsyncExitStack()
        self._listeners: list[AbstractAsyncContextManager[Any]] = []
        self._heartbeats = HeartbeatSender(client)
        self.run(self._heartbeats.run)
        self.answer(CheckReady, lambda _: self.check_ready())
        self.answer(RetryParked, self._retry_parked)
        self.run(partial(answer_replica_queries, client, name, self.check_ready, self.alarms))

    @property
    def draining(self) -> bool:
        return self._state == "draining"

    def settings(self, settings: type[S]) -> S:
        return read_settings(settings, self.environment)

    def answer(
        self,
        request: type[R],
        handler: Callable[[R], Awaitable[object]],
        *,
        replica: str | None = None,
    ) -> None:
        """One replica gets each request: any, or the one that answers as the `replica` asked for.

        The handler returns the reply or raises a `Refusal`.
        """

        async def handle(message: Msg) -> bytes:
            with self._heartbeats.during(message):
                return await answer(request, handler, message)

        self._answers[subject_of(request, self.name, replica)] = handle

    def react(
        self,
        name: str,
        kind: Kind[E],
        handler: Callable[[Record, E], Awaitable[None]],
        concurrency: int = 1,
        only: Callable[[E], bool] | None = None,
    ) -> Reaction[E]:
        """Call the handler at least once for each event of this kind, in no promised order.

        If it wants `only` a few of them, the others are skipped in batches, which costs far less.
        """
        reaction = Reaction(self, self.common, self.name, name, kind, handler, self.alarms, only)
        self._reactions[name] = reaction
        self._queues.append(
            WorkQueue(self.nats, reaction.durable, concurrency, reaction.deliver, reaction.skips)
        )
        return reaction

    def project(self, projection: Projection) -> Projector:
        """Fold the log into this replica's own tables. It takes no request until they are full."""
        projector = Projector(self.log, projection, Path(self.common.data_dir))
        self.run(projector.run)
        self.run(partial(rebuild_on_request, self.nats, projector))
        self.ready_when(projector.check_ready)
        self._projectors.append(projector)
        return projector

    def run(self, job: Job) -> None:
        """Run a job in the background. If it fails, it is started again."""
        self._jobs.append(job)

    def ready_when(self, check: Callable[[], Awaitable[None]]) -> None:
        """The check raises a `Refusal` to say why the service is not ready."""
        self._checks.append(check)

    async def hold(self, resource: AbstractAsyncContextManager[T]) -> T:
        """Open something now, and close it after the last handler has finished."""
        return await self._resources.enter_async_context(resource)

    def listen(self, listener: AbstractAsyncContextManager[Any]) -> None:
        """Open a way in from outside once all else runs, and close it before all else."""
        self._listeners.append(listener)

    async def check_ready(self) -> None:
        if self._state or not self.nats.is_connected:
            raise Unavailable("not_ready", f"{self.name} is {self._state or 'cut off from NATS'}.")
        for check in self._checks:
            await check()
        if len(self._answering) < len(self._answers):
            raise Unavailable("not_ready", f"{self.name} is about to take requests.")

    @asynccontextmanager
    async def running(self, wire: Wire) -> AsyncIterator[None]:
        async with self._resources as stack:
            await wire(self)
            for reaction in self._reactions.values():
                await reaction.declare()
                self.run(partial(_repeat, reaction.check, _CONSUMER_CHECK_S))
                self.run(partial(_repeat, reaction.count_parked, _PARKED_CHECK_S))
            for job in self._jobs:
                stack.push_async_callback(_cancel, asyncio.create_task(_keep_running(job)))
            # Also if the start fails halfway, or a queue would go on pulling.
            stack.push_async_callback(self._drain)
            await self._broker.start()
            for queue in self._queues:
                await queue.start()
            joining = asyncio.create_task(_keep_running(self._take_requests))
            stack.push_async_callback(_cancel, joining)
            if not self._projectors:
                await joining
            for listener in self._listeners:
                await stack.enter_async_context(listener)
            self._state = None
            try:
                yield
            finally:
                self._state = "draining"

    async def _take_requests(self) -> None:
        """NATS shares requests among subscribers, ready or not, so subscribing has to wait."""
        for projector in self._projectors:
            await _caught_up_or_stopped(projector)
        for subject, handle in list(self._answers.items())[len(self._answering) :]:
            subscriber = self._broker.subscriber(
                subject, queue=self.name, max_workers=_MAX_REQUESTS_AT_ONCE, decoder=_undecoded
            )
            subscriber(_handler(handle))
            await subscriber.start()
            self._answering.append(subscriber)

    async def _drain(self) -> None:
        # FastStream drops what arrives while it stops, so leave the queue groups first.
        with suppress(nats.errors.Error, TimeoutError):
            if self.nats.is_connected:
                async with asyncio.timeout(2):
                    await asyncio.gather(*(s.subscription.drain() for s in self._answering))
        await asyncio.sleep(0.02)
        await asyncio.gather(
            *(subscriber.stop() for subscriber in self._broker.subscribers),
            *(queue.stop(self.common.drain_s) for queue in self._queues),
            return_exceptions=True,
        )

    async def _retry_parked(self, request: RetryParked) -> None:
        if request.reaction not in self._reactions:
            raise Refusal("not_found", f"{self.name} has no reaction {request.reaction}.", 404)
        await self._reactions[request.reaction].retry(request.sequence)


async def _undecoded(message: NatsMessage) -> Any:
    return message.raw_message


def _handler(handle: Callable[[Msg], Awaitable[T]]) -> Callable[[Msg], Awaitable[T]]:
    """FastStream reads a handler's name and signature, which a partial does not have."""

    async def handler(message: Msg) -> T:
        return await handle(message)

    return handler


async def _caught_up_or_stopped(projector: Projector) -> None:
    # One that has stopped answers, since its refusals say what is wrong.
    while not projector.stopped_by:
        with suppress(Unavailable):
            await projector.check_ready()
            return
        await asyncio.sleep(0.1)


async def _repeat(action: Job, every_s: float) -> None:
    while True:
        await action()
        await asyncio.sleep(every_s)


async def _keep_running(job: Job) -> None:
    while True:
        try:
            return await job()
        except Unavailable as error:
            logger.warning("a job waits: %s", error)
        except Exception:
            logger.exception("a job failed and starts again")
        await asyncio.sleep(1)


async def _cancel(task: asyncio.Task[None]) -> None:
    # Python 3.11's `wait_for`, which the NATS client uses, can swallow a cancellation.
    while not task.done():
        task.cancel()
        await asyncio.wait([task], timeout=0.2)
