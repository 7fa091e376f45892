"""What Wulin calls and does not run: the mail relay and the model. Both can be made to fail."""

import asyncio
import email
from collections import Counter
from contextlib import contextmanager
from itertools import cycle

from tests.story.provider import Response, fails, says

MODEL_FRIENDSHIP = 4
"""What the model gives for each letter to Jack."""
MODEL_TIMEOUT_S = 8


class _Outside:
    def __init__(self):
        self.failure = None
        self.failed = Counter()
        """How many calls met each failure. One that met none has shown nothing."""

    @contextmanager
    def failing(self, failure):
        self.failure = failure
        self.failed[failure] += 0
        try:
            yield
        finally:
            self.failure = None

    def _fails_with(self, failure):
        if self.failure == failure:
            self.failed[failure] += 1
        return self.failure == failure


class Relay(_Outside):
    """Stands for the players' mailboxes: every letter that left, in the order that it arrived."""

    def __init__(self):
        super().__init__()
        self.letters = []
        self.answered = set()

    async def handle_MAIL(self, server, session, envelope, address, options):
        if self._fails_with("hanging up"):
            server.transport.abort()
            return "421 Closing"
        envelope.mail_from = address
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        if self._fails_with("deferring"):
            return "451 4.3.0 Try again later"
        self.letters.append(email.message_from_bytes(envelope.content))
        self.answered.add(self.letters[-1]["In-Reply-To"])
        if self._fails_with("losing its answer"):
            server.transport.abort()
        return "250 OK"


class Model(_Outside):
    """Answers for a `Provider`: first a call of a tool, and then the letter."""

    def __init__(self):
        super().__init__()
        closed_connection = None
        self._errors = cycle(
            [
                fails(500),
                fails(429, retry_after=2),
                closed_connection,
                fails(503),
                Response(b"<html>Bad gateway</html>", 502),
                fails(401),
            ]
        )

    async def answer(self, request):
        if self._fails_with("erring"):
            return next(self._errors)
        if self._fails_with("hanging"):
            return await asyncio.sleep(2 * MODEL_TIMEOUT_S)
        tools = {tool["function"]["name"] for tool in request.get("tools", ())}
        if "change_friendship" in tools and request["messages"][-1]["role"] == "user":
            return says(None, ("change_friendship", {"change": MODEL_FRIENDSHIP}))
        return says("You are always welcome at my table.")
