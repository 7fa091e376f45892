"""Keeping a service from appending to a log that has lost records.

NATS drops what it cannot read when it starts, and may give those sequences to new records.
"""

import logging
from contextlib import suppress
from typing import Any

import msgspec
import nats.errors
from nats.aio.client import Client
from nats.js import JetStreamContext
from nats.js.api import PubAck
from nats.js.errors import NotFoundError

from wulin_eventlog.streams import LOG_STREAM, SEALS_STREAM, SEALS_SUBJECT
from wulin_runtime.damage import HOW_TO_RECOVER
from wulin_schemas.audit import Seal
from wulin_schemas.problems import Unavailable

logger = logging.getLogger(__name__)


class GuardedJetStream(JetStreamContext):
    def __init__(self, client: Client) -> None:
        super().__init__(client)
        self._checked_connection: int | None = None

    async def publish(self, *arguments: Any, **options: Any) -> PubAck:
        # A restart of NATS ends the connection, so one check for each connection is enough.
        connection = self._nc.stats["reconnects"]
        if not self._nc.is_connected or connection != self._checked_connection:
            await self._check_log()
            self._checked_connection = connection
        return await super().publish(*arguments, **options)

    async def _check_log(self) -> None:
        # The seal first: a whole log that is read after it holds at least what it covers.
        sealed = await self._sealed_size()
        state = (await self.stream_info(LOG_STREAM)).state
        if state.messages < sealed or not await self._is_readable(state.last_seq):
            detail = f"The log has lost records, so nothing is added to it. {HOW_TO_RECOVER}"
            raise Unavailable("log_unavailable", detail)

    async def _sealed_size(self) -> int:
        # A seal that is missing or cannot be read is for replay-store to report.
        try:
            with suppress(NotFoundError, ValueError, IndexError):
                last = await self.get_msg(SEALS_STREAM, subject=SEALS_SUBJECT)
                return int(msgspec.json.decode(last.data or b"", type=Seal).checkpoint.split()[1])
        except nats.errors.TimeoutError:
            if SEALS_STREAM.lower() not in str(self._nc.last_error).lower():
                raise
            logger.warning("NATS does not let us read the seals; update users.conf")
        return 0

    async def _is_readable(self, sequence: int) -> bool:
        try:
            return not sequence or bool(await self.get_msg(LOG_STREAM, sequence))
        except NotFoundError:
            return False
