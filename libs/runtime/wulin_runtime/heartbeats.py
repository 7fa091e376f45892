"""Telling a replica that has died from one that is still at work on a long request."""

import asyncio
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from itertools import count

import nats.errors
from nats.aio.client import Client
from nats.aio.msg import Msg

HEADER = "Wulin-Heartbeat"
"""Of a request: the subject that its heartbeats go to."""
EVERY_S = 1
MOST_MISSED = 4


class HeartbeatSender:
    def __init__(self, client: Client) -> None:
        self._client = client
        self._subjects: dict[int, str] = {}

    @contextmanager
    def during(self, request: Msg) -> Iterator[None]:
        """A request of the first release asks for none."""
        if subject := (request.headers or {}).get(HEADER):
            self._subjects[id(request)] = subject
        try:
            yield
        finally:
            self._subjects.pop(id(request), None)

    async def run(self) -> None:
        while True:
            await asyncio.sleep(EVERY_S)
            for subject in list(self._subjects.values()):
                with suppress(nats.errors.Error):
                    await self._client.publish(subject)


@dataclass
class Heartbeat:
    subject: str
    ever_heard: bool = False
    missed: int = 0
    counted_at_s: float = field(default_factory=time.monotonic)

    def count_miss(self) -> None:
        """Call it every `EVERY_S`. If the asker itself is late, that is no miss."""
        last_s, self.counted_at_s = self.counted_at_s, time.monotonic()
        self.missed += self.counted_at_s - last_s < 1.5 * EVERY_S


class HeartbeatListener:
    def __init__(self, client: Client) -> None:
        self._client = client
        self._inbox: str | None = None
        self._numbers = count()
        self._expected: dict[str, Heartbeat] = {}

    async def start(self) -> None:
        if self._inbox is None:
            self._inbox = self._client.new_inbox()
            await self._client.subscribe(f"{self._inbox}.*", cb=self._hear)

    @contextmanager
    def expecting(self) -> Iterator[Heartbeat]:
        heartbeat = Heartbeat(f"{self._inbox}.{next(self._numbers)}")
        self._expected[heartbeat.subject] = heartbeat
        try:
            yield heartbeat
        finally:
            del self._expected[heartbeat.subject]

    async def _hear(self, message: Msg) -> None:
        if heartbeat := self._expected.get(message.subject):
            heartbeat.ever_heard, heartbeat.missed = True, 0
