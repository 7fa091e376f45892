"""Reaching the one replica that has a playthrough's engine."""

import secrets
from typing import TypeVar

import nats.errors

from wulin_runtime.service import Service
from wulin_schemas.requests import CheckReady, Request, subject_of

Reply = TypeVar("Reply")

_PRESUMED_DEAD_AFTER_S = 3


class Replicas:
    def __init__(self, service: Service) -> None:
        self._service = service
        self.me = secrets.token_hex(8)
        service.answer(CheckReady, lambda _: service.check_ready(), replica=self.me)

    async def is_another_alive(self, replica: str) -> bool:
        """A wrong "no" costs a replay and nothing else: the claim that follows fences it out."""
        if replica == self.me:
            return False
        # Not through the bus, which would wait for a replica that is gone to come back.
        subject = subject_of(CheckReady, self._service.name, replica)
        try:
            await self._service.nats.request(subject, b"{}", _PRESUMED_DEAD_AFTER_S)
        except nats.errors.Error:
            return False
        return True

    async def ask(self, replica: str, request: Request[Reply]) -> Reply:
        return await self._service.bus.ask(request, replica=replica)
