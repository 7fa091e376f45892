"""Loading a backup into a system where only NATS and the vault run.

The seals go in before the log. A system that is started halfway then finds its log too short and
raises the alarm, where it would otherwise sign a fork. Running the restore again finishes it.
"""

import asyncio
from collections.abc import Iterable, Iterator
from itertools import chain, count, islice

import msgspec
from nats.js.api import StreamInfo

from wulin_audit.backup import archive
from wulin_audit.backup.archive import Archive, Entry
from wulin_audit.backup.planning import Plan
from wulin_audit.backup.stores import batches
from wulin_audit.integrity import SealCheck
from wulin_audit.lines import as_record, envelope_of
from wulin_audit.seal_stream import SealStream, decode_seal
from wulin_eventlog.buckets import Bucket
from wulin_eventlog.entities import Entities
from wulin_eventlog.streams import (
    BUDGETS_BUCKET,
    LOG_STREAM,
    PRIVATE_BUCKET,
    SEALS_SUBJECT,
    reaching_nats,
)
from wulin_letters import inbox
from wulin_runtime.link import Link
from wulin_runtime.vault_file import is_intact
from wulin_schemas.audit import Seal
from wulin_schemas.envelope import LOG_SUBJECTS, Record
from wulin_schemas.ids import is_id
from wulin_schemas.inbox import INBOX
from wulin_schemas.problems import Refusal
from wulin_schemas.vault import ImportVault, VaultPage

_IN_FLIGHT = 64
_ERASURES_AT_ONCE = 1000
_PATIENCE_S = 60
_NO_ENTITY = f"{LOG_SUBJECTS}.unreadable"


class Restore:
    def __init__(self, link: Link, backup: Archive, plan: Plan) -> None:
        self._link = link
        self._backup = backup
        self._plan = plan

    async def check_target(self) -> None:
        """The system must be empty, or hold the beginning of this very restore."""
        sealed, last_seal = await SealStream(self._link.log).last()
        state = (await self._log_info()).state
        same_seals = same_log = True
        if last_seal is not None:
            ours = next(islice(self._seals(), sealed - 1, None), None)
            same_seals = ours is not None and ours.checkpoint == decode_seal(last_seal).checkpoint
        if state.last_seq:
            unfinished = sealed > 0 and state.last_seq < self._plan.last_seal.sequence
            expected = next(islice(self._messages(), state.last_seq - 1, None), None)
            same_log = unfinished and await self._link.log.at(state.last_seq) == expected
        if not (same_seals and same_log):
            detail = f"This system has {state.messages} records and {sealed} seals of its own. "
            raise Refusal("not_empty", detail + "Restore into an empty one.", 409)

    async def run(self) -> None:
        await self._load_vault()
        for name, bucket_name in (
            (archive.PRIVATE, PRIVATE_BUCKET),
            (archive.BUDGETS, BUDGETS_BUCKET),
        ):
            bucket = Bucket(self._link.jetstream, bucket_name)
            for entries in batches(self._backup.rows(name, Entry), _IN_FLIGHT):
                await asyncio.gather(*(bucket.put(entry.key, entry.value) for entry in entries))
        for digest, stand_in in self._plan.written_off.items():
            await Bucket(self._link.jetstream, PRIVATE_BUCKET).put(digest, stand_in)
        sealed, _ = await SealStream(self._link.log).last()
        seals = islice(enumerate(self._seals(), 1), sealed, None)
        await self._publish(Record(n, SEALS_SUBJECT, msgspec.json.encode(s)) for n, s in seals)
        await self._load_log()
        inboxes = Entities(self._link.log, INBOX, inbox)
        for player in sorted(self._plan.erased):
            await inboxes.execute(player, inbox.Erase())

    async def _load_vault(self) -> None:
        erased = self._plan.erased
        for players in batches(sorted(erased), _ERASURES_AT_ONCE):
            await self._link.bus.ask(ImportVault(erased=tuple(players)))
        for page in self._backup.rows(archive.VAULT, VaultPage):
            keys = tuple(key for key in page.keys if key.player not in erased and is_intact(key))
            await self._link.bus.ask(ImportVault(keys=keys))

    async def _load_log(self) -> None:
        jetstream, info = self._link.jetstream, await self._log_info()
        gaps, stored = self._backup.manifest.gaps, info.state.last_seq
        # NATS leaves a gap only where a message was deleted, which a stream can forbid but once.
        with reaching_nats():
            if gaps and not stored:
                await jetstream.delete_stream(LOG_STREAM)
                await jetstream.add_stream(info.config.evolve(deny_delete=False))
            await self._publish(islice(self._messages(), stored, None))
            for gap in gaps:
                await jetstream.delete_msg(LOG_STREAM, gap)
            if gaps:
                await jetstream.update_stream(info.config.evolve(deny_delete=True))

    async def _publish(self, messages: Iterable[Record]) -> None:
        """Each must land at its own sequence, so none is stored twice or out of turn."""
        with reaching_nats():
            for batch in batches(messages, _IN_FLIGHT):
                await asyncio.gather(*map(self._publish_one, batch))

    async def _publish_one(self, message: Record) -> None:
        expected = {"Nats-Expected-Last-Sequence": str(message.sequence - 1)}
        await self._link.jetstream.publish(
            message.subject, message.raw, _PATIENCE_S, None, expected
        )

    def _seals(self) -> Iterator[Seal]:
        after_loss = [self._plan.last_seal] if self._plan.lost else []
        return chain(self._backup.rows(archive.SEALS, Seal), after_loss)

    def _messages(self) -> Iterator[Record]:
        """One for every sequence: the records, and an empty message where a gap is to be."""
        gaps, sequences = set(self._backup.manifest.gaps), count(1)
        for stretch in self._backup.log(SealCheck(None)):
            for raw in stretch.records:
                while (sequence := next(sequences)) in gaps:
                    yield Record(sequence, _NO_ENTITY, b"")
                record = as_record(sequence, raw)
                yield record if _has_subject(record) else Record(sequence, _NO_ENTITY, raw)

    async def _log_info(self) -> StreamInfo:
        with reaching_nats():
            return await self._link.jetstream.stream_info(LOG_STREAM)


def _has_subject(record: Record) -> bool:
    envelope = envelope_of(record)
    return envelope is not None and is_id(envelope.kind) and is_id(envelope.entity)
