"""Gathering and keeping the cosignatures of the operator's witnesses.

Only each witness's last one is kept, since it covers all records before it. It is as disposable as
a snapshot: a witness signs the same checkpoint again. Sealing never waits for a witness.
"""

import asyncio
import logging
import time
from contextlib import suppress
from datetime import UTC, datetime
from functools import lru_cache, partial
from hashlib import sha256
from pathlib import Path

import httpx
from prometheus_client import Gauge

from wulin_audit import merkle
from wulin_audit.notes import Note, merged
from wulin_audit.statements import Checkpoint
from wulin_audit.witnessing.policy import Policy, Witness
from wulin_audit.witnessing.protocol import signed_by_the_log
from wulin_eventlog.buckets import Bucket
from wulin_eventlog.locks import Locks
from wulin_eventlog.streams import SNAPSHOTS_BUCKET
from wulin_replay_store.sealer import Sealer
from wulin_replay_store.witness_client import TIMEOUT_S, ask_to_cosign
from wulin_runtime.service import Service
from wulin_schemas.audit import AddCosignature, ListWitnesses, Witnesses, WitnessStatus
from wulin_schemas.problems import Refusal, Unavailable

RENEW_AFTER_S = 3600
"""An idle log is cosigned again, so that a fresh export can be told from an old one."""
ALARM_AFTER_S = 900
MIN_PAUSE_S = 1
"""Between two requests to one witness, however many receipts are asked for."""

UNSIGNED = Gauge("wulin_witness_unsigned_records", "Sealed, and not yet cosigned", ["witness"])

logger = logging.getLogger(__name__)

_parsed_policy = lru_cache(maxsize=1)(Policy.parse)


class Cosigning:
    def __init__(self, service: Service, sealer: Sealer, policy_file: Path | None) -> None:
        self._sealer = sealer
        self._policy_file = policy_file
        self._alarms = service.alarms
        self._bucket = Bucket(service.jetstream, SNAPSHOTS_BUCKET)
        self._turns = Locks()
        self._asked_at_s: dict[str, float] = {}
        self._failing_since_s: dict[str, float] = {}
        self._troubles: dict[str, str] = {}
        self._http: httpx.AsyncClient | None = None

    async def run(self, every_s: float) -> None:
        if self._policy_file is None:
            return
        async with httpx.AsyncClient() as self._http:
            while True:
                if last := self._sealer.last:
                    sizes = await self._ask_all(self._witnesses(), last.seal.checkpoint)
                    # A witness that has left the policy must not stay behind for ever.
                    UNSIGNED.clear()
                    for name, size in sizes.items():
                        UNSIGNED.labels(name).set(max(last.checkpoint.size - size, 0))
                await asyncio.sleep(every_s if last else MIN_PAUSE_S)

    async def gather(self, note: str) -> list[str]:
        """Have a checkpoint cosigned now by the witnesses that are up, and return `kept`."""
        up = {n: w for n, w in self._witnesses().items() if n not in self._failing_since_s}
        with suppress(TimeoutError):
            async with asyncio.timeout(TIMEOUT_S + MIN_PAUSE_S):
                await self._ask_all(up, note)
        return await self.kept()

    async def covering(self, position: int, latest: str) -> list[str]:
        """The cosigned checkpoints that hold this record, furthest first."""
        lasts = await self._lasts(witnesses := self._witnesses())
        is_behind = any(w.url and _size_of(lasts.get(n)) < position for n, w in witnesses.items())
        notes = await self.gather(latest) if is_behind else merged(lasts.values())
        return sorted((n for n in notes if _size_of(n) >= position), key=_size_of, reverse=True)

    async def kept(self) -> list[str]:
        """Each witness's last checkpoint of this history, with all its signatures."""
        return merged((await self._lasts(self._witnesses())).values())

    async def status(self, _: ListWitnesses) -> Witnesses:
        statuses, lasts = [], await self._lasts(witnesses := self._witnesses())
        for name, witness in witnesses.items():
            note = lasts.get(name)
            statuses.append(
                WitnessStatus(
                    name=name,
                    key=str(witness.key),
                    checkpoint=note,
                    size=_size_of(note),
                    time=datetime.fromtimestamp(_time_of(witness, note), UTC) if note else None,
                )
            )
        return Witnesses(witnesses=statuses)

    async def add(self, request: AddCosignature) -> None:
        note, keys = Note.parse(request.checkpoint), self._sealer.last and self._sealer.last.keys
        for witness in self._witnesses().values():
            if found := witness.key.cosignature_on(note):
                signed = signed_by_the_log(request.checkpoint, keys or ())
                if not await self._is_of_this_history(request.checkpoint):
                    raise Refusal("other_history", "This log has no such checkpoint.", 409)
                return await self._keep(witness, str(signed.with_signatures([found.line])))
        raise Refusal("unknown_witness", "No witness of this server's policy signed this.", 403)

    def _witnesses(self) -> dict[str, Witness]:
        """Read every time, so that a new witness needs no restart."""
        if self._policy_file is None:
            return {}
        try:
            policy = _parsed_policy(self._policy_file.read_text(encoding="utf-8-sig"))
        except (OSError, UnicodeError, Refusal) as error:
            self._alarms.set("witness_policy", f"No witness is being asked. {error}")
            return {}
        self._alarms.clear("witness_policy")
        return policy.witnesses

    async def _ask_all(self, witnesses: dict[str, Witness], note: str) -> dict[str, int]:
        """How many records each has cosigned afterwards."""
        lasts = await self._lasts(witnesses)
        sizes = await asyncio.gather(
            *(self._ask(name, each, note, lasts.get(name)) for name, each in witnesses.items())
        )
        named = self._witnesses()
        if troubles := [f"{name}: {why}" for name, why in self._troubles.items() if name in named]:
            self._alarms.set("witness", " ".join(troubles))
        else:
            self._alarms.clear("witness")
        return dict(zip(witnesses, sizes, strict=True))

    async def _ask(self, name: str, witness: Witness, note: str, checked: str | None) -> int:
        async with self._turns[name]:
            # Read again: whoever had the turn before may have had this note cosigned.
            last, _ = await self._last_of(witness, checked)
            size = _size_of(note)
            is_recent = _time_of(witness, last) > time.time() - RENEW_AFTER_S
            try:
                if self._http and witness.url and not (_size_of(last) >= size and is_recent):
                    await self._pause_for(name)
                    prove = partial(self._prove, size=size)
                    if signed := await ask_to_cosign(
                        self._http, witness.url, witness.key, note, _size_of(last), prove
                    ):
                        await self._keep(witness, signed, last)
                        last = signed
            except Refusal as refusal:
                self._failed(name, refusal)
            else:
                self._failing_since_s.pop(name, None)
                self._troubles.pop(name, None)
            return _size_of(last)

    async def _pause_for(self, name: str) -> None:
        await asyncio.sleep(self._asked_at_s.get(name, 0) + MIN_PAUSE_S - time.monotonic())
        self._asked_at_s[name] = time.monotonic()

    def _failed(self, name: str, refusal: Refusal) -> None:
        if name not in self._failing_since_s:
            logger.warning("the witness %s does not cosign: %s", name, refusal)
        failing_s = time.monotonic() - self._failing_since_s.setdefault(name, time.monotonic())
        if failing_s > ALARM_AFTER_S or not isinstance(refusal, Unavailable):
            self._troubles[name] = str(refusal)

    async def _prove(self, old_size: int, size: int) -> list[bytes] | None:
        async with self._sealer.tree() as tree:
            if old_size > tree.size:
                detail = f"It has cosigned {old_size} records, and this log has fewer."
                raise Refusal("witness_refuses", detail)
            if old_size > size:
                return None
            return merkle.consistency_path(tree.subtree, old_size, size)

    async def _lasts(self, witnesses: dict[str, Witness]) -> dict[str, str]:
        """By witness, if of this history. Opening the tree asks NATS, so it is opened once."""
        stored = await asyncio.gather(*(self._bucket.get(_key_of(w)) for w in witnesses.values()))
        notes = {name: raw.decode() for name, raw in zip(witnesses, stored, strict=True) if raw}
        if not notes:
            return {}
        async with self._sealer.tree() as tree:
            return {name: note for name, note in notes.items() if tree.has(Checkpoint.of(note))}

    async def _last_of(self, witness: Witness, checked: str | None) -> tuple[str | None, int]:
        """With its revision. `checked` is a note that the caller has just found in the tree."""
        stored, revision = await self._bucket.get_with_revision(_key_of(witness))
        note = stored.decode() if stored else None
        if note and note != checked and not await self._is_of_this_history(note):
            return None, revision
        return note, revision

    async def _is_of_this_history(self, note: str) -> bool:
        async with self._sealer.tree() as tree:
            return tree.has(Checkpoint.of(note))

    async def _keep(self, witness: Witness, note: str, checked: str | None = None) -> None:
        """Never in place of a later one, which another replica may have stored."""
        while True:
            last, revision = await self._last_of(witness, checked)
            if max(last, note, key=lambda each: (_size_of(each), _time_of(witness, each))) == last:
                return
            if await self._bucket.replace(_key_of(witness), note.encode(), revision):
                return


def _key_of(witness: Witness) -> str:
    return f"replay-store.cosigned.{sha256(str(witness.key).encode()).hexdigest()}"


def _size_of(note: str | None) -> int:
    return Checkpoint.of(note).size if note else 0


def _time_of(witness: Witness, note: str | None) -> int:
    found = witness.key.cosignature_on(Note.parse(note)) if note else None
    return found.time_s if found else 0
