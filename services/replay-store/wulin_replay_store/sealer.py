"""Signing the log as it grows, and refusing to once it contradicts a seal."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from datetime import UTC, datetime
from functools import lru_cache
from pathlib import Path

import msgspec
from prometheus_client import Gauge

from wulin_audit.notes import PrivateKey, private_keys
from wulin_audit.seal_stream import SealStream, decode_seal
from wulin_audit.seals import CannotSeal, Opened, Tip, next_seal, seal_to_extend
from wulin_eventlog.log import Log
from wulin_eventlog.projections import Projector
from wulin_eventlog.streams import LOG_STREAM, reaching_nats
from wulin_replay_store.tree_tables import Tree
from wulin_runtime.durable_files import replacing
from wulin_schemas.audit import Alarm
from wulin_schemas.problems import Refusal, Unavailable

SEAL_EVERY_S = 1

ALARM = Gauge("wulin_seal_alarm", "1 while this replica refuses to sign; its log says why")
AGE = Gauge("wulin_seal_age_seconds", "Time since the last seal. It grows while the log is idle")
DELAY = Gauge("wulin_seal_delay_seconds", "Time since this replica last saw the whole log sealed")

logger = logging.getLogger(__name__)


class Sealer:
    def __init__(self, log: Log, tree: Projector, key_file: Path | None, folder: Path) -> None:
        self.alarm: Alarm | None = None
        self._log = log
        self._seals = SealStream(log)
        self._tree = tree
        self._key_file = key_file
        # Not part of the projection: a rebuild must not make us forget what we have seen signed.
        self._memory = folder / "last-seal.json"
        self.last = _opened(self._memory.read_bytes()) if self._memory.exists() else None
        self._sealed_at_s = time.time()
        self._hashed_again_for: int | None = None
        self._turn = asyncio.Lock()
        AGE.set_function(lambda: time.time() - self.last.seal.time.timestamp() if self.last else 0)
        DELAY.set_function(lambda: time.time() - self._sealed_at_s)

    async def run(self) -> None:
        while True:
            with suppress(CannotSeal):
                await self.seal()
            await asyncio.sleep(SEAL_EVERY_S)

    async def seal(self) -> Opened:
        """The seal that covers all that the log held when this was called."""
        async with self._turn:
            try:
                while not (sealed := await self._try_to_seal()):
                    await asyncio.sleep(0.01)
            except CannotSeal as refusal:
                self._sound(Alarm(code=refusal.code, detail=str(refusal)))
                raise
            self._sound(None)
            self._sealed_at_s = time.time()
            return sealed

    async def refresh(self) -> None:
        """Bring `last` up to what any replica has published, and sign nothing."""
        async with self._turn:
            await self._survey()

    def keys(self) -> list[PrivateKey]:
        """Read every time, so that a rotation needs no restart."""
        if self._key_file is None:
            raise CannotSeal("no_seal_key", "Nothing sets WULIN_SEAL_KEY_FILE.")
        try:
            keys = _private_keys(self._key_file.read_text(encoding="utf-8-sig"))
        except (OSError, UnicodeError, Refusal) as error:
            raise CannotSeal("no_seal_key", f"The seal key cannot be read: {error}") from None
        if not keys:
            raise CannotSeal("no_seal_key", f"{self._key_file} is empty.")
        return keys

    @asynccontextmanager
    async def tree(self) -> AsyncIterator[Tree]:
        """The tree of the log as it is now, hashed afresh if the stream has been tampered with."""
        hashed_before = self._tree.position
        with reaching_nats():
            state = (await self._log.jetstream.stream_info(LOG_STREAM)).state
            # A stream's own `created` changes over restarts. When its first record came does not.
            first = state.messages and await self._log.jetstream.get_msg(
                LOG_STREAM, state.first_seq
            )
        async with self._tree.current() as db:
            tree = Tree(db)
            unread = state.messages - tree.tip_at(state.last_seq).size
            whole = hashed_before <= state.last_seq and not unread
            if whole and (not first or tree.is_of_stream(str(first.time))):
                self._hashed_again_for = None
                yield tree
                return
        if unread > 0 and unread == self._hashed_again_for:
            detail = f"NATS counts {state.messages} records, and cannot read {unread} of them."
            raise CannotSeal("history_shortened", detail)
        self._hashed_again_for = unread
        logger.warning("the stream has been replaced or has lost records; hashing it again")
        self._tree.drop()
        raise Unavailable("catching_up", "The log is being hashed again.")

    async def _survey(self) -> tuple[int, Opened | None, Tip]:
        """The last message of the seals stream, by number and content, and the end of the log."""
        # The seal first: the log that is read after it holds at least what it covers.
        number, raw = await self._seals.last()
        published = None if raw is None else _opened(raw)
        if published and self.last is None:
            # Anyone who can write to NATS can publish seals by a key of their own.
            published.signer(self.keys())
            await self._remember(published)
        async with self.tree() as tree:
            last = seal_to_extend(published, self.last, tree.root_at)
            tip = tree.tip_at(self._tree.position)
        if last:
            await self._remember(last)
        return number, published, tip

    async def _try_to_seal(self) -> Opened | None:
        number, published, tip = await self._survey()
        seal = next_seal(self.last, tip, self.keys(), datetime.now(UTC))
        if published and seal == published.seal:
            return published
        if not await self._seals.append(seal, after=number):
            return None
        return await self._remember(_opened(msgspec.json.encode(seal)))

    async def _remember(self, opened: Opened) -> Opened:
        if opened != self.last:
            self.last = opened
            await asyncio.to_thread(_write_whole, self._memory, msgspec.json.encode(opened.seal))
        return opened

    def _sound(self, alarm: Alarm | None) -> None:
        if alarm and alarm != self.alarm:
            logger.error("ALARM, nothing is being sealed (%s): %s", alarm.code, alarm.detail)
        self.alarm = alarm
        ALARM.set(alarm is not None)


_private_keys = lru_cache(maxsize=1)(private_keys)


@lru_cache(maxsize=1)
def _opened(raw: bytes) -> Opened:
    try:
        return Opened.of(decode_seal(raw))
    except Refusal as refusal:
        raise CannotSeal("seals_replaced", f"The last seal does not hold. {refusal}") from None


def _write_whole(path: Path, content: bytes) -> None:
    with replacing(path, path.with_suffix(".draft")) as file:
        file.write(content)
