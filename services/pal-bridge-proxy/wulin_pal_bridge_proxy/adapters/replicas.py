"""Reaching the one replica that has a playthrough's engine."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from contextlib import asynccontextmanager, suppress
from typing import Any, TypeVar

import nats.errors
from nats.aio.msg import Msg

from wulin_runtime.answers import answer
from wulin_runtime.service import Service
from wulin_schemas.requests import ASK_SUBJECTS, CheckReady, Request, subject_of

Reply = TypeVar("Reply")
Handler = Callable[[Any], Awaitable[object]]

_PRESUMED_DEAD_AFTER_S = 3


class Replicas:
    def __init__(self, service: Service, me: str) -> None:
        self._service = service
        self.me = me

    def _address(self, replica: str) -> str:
        return f"{self._service.name}.{replica}"

    async def is_another_alive(self, replica: str) -> bool:
        """A wrong "no" costs a replay and nothing else: the claim that follows fences it out."""
        if replica == self.me:
            return False
        subject = subject_of(CheckReady, self._address(replica))
        try:
            await self._service.nats.request(subject, b"{}", _PRESUMED_DEAD_AFTER_S)
        except nats.errors.Error:
            return False
        return True

    async def ask(self, replica: str, request: Request[Reply]) -> Reply:
        return await self._service.bus.ask(request, self._address(replica))

    @asynccontextmanager
    async def reachable(
        self, handlers: Mapping[type[Request[Any]], Handler]
    ) -> AsyncIterator[None]:
        handlers = {**handlers, CheckReady: _do_nothing}
        routes = {
            subject_of(request, self._address(self.me)): (request, handler)
            for request, handler in handlers.items()
        }

        async def respond(message: Msg) -> None:
            with suppress(nats.errors.Error):
                reply = await answer(*routes[message.subject], message)
                await self._service.nats.publish(message.reply, reply)

        under_way: set[asyncio.Task[None]] = set()

        async def receive(message: Msg) -> None:
            if message.subject in routes:
                under_way.add(task := asyncio.create_task(respond(message)))
                task.add_done_callback(under_way.discard)

        subjects = f"{ASK_SUBJECTS}.{self._address(self.me)}.*"
        subscription = await self._service.nats.subscribe(subjects, cb=receive)
        try:
            yield
        finally:
            with suppress(nats.errors.Error):
                await subscription.unsubscribe()
            if under_way:
                await asyncio.wait(under_way, timeout=self._service.common.drain_s)


async def _do_nothing(_: CheckReady) -> None:
    return None
