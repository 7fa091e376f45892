"""Load, decide, append, and try again on conflict: the one way that anything is written."""

import asyncio
import random
import time
from collections import OrderedDict
from collections.abc import Callable, Sequence
from contextlib import aclosing
from dataclasses import dataclass
from functools import reduce
from typing import Generic, Protocol, TypeVar, get_type_hints

from wulin_eventlog.causes import Cause, current_cause
from wulin_eventlog.locks import Locks
from wulin_eventlog.log import Conflict, Log, follows
from wulin_eventlog.reading import read
from wulin_eventlog.snapshots import Snapshots
from wulin_schemas.envelope import Event, Kind, Record
from wulin_schemas.ids import is_id
from wulin_schemas.problems import Refusal, Unavailable

S = TypeVar("S")
C = TypeVar("C")
C_contra = TypeVar("C_contra", contravariant=True)
E = TypeVar("E", bound=Event)

SNAPSHOT_EVERY = 32
_MAX_TRIES = 20
_SINGLE_READS = 3
"""A batch takes a consumer and five trips, so a few records are cheaper one by one."""


class Rules(Protocol[S, C_contra, E]):
    """An entity is a pure module with these three functions."""

    def initial(self) -> S: ...
    def decide(self, command: C_contra, state: S, /) -> Sequence[E]: ...
    def evolve(self, state: S, event: E, /) -> S: ...


@dataclass(frozen=True, slots=True)
class Decision(Generic[S, E]):
    state: S
    """The state after the events."""
    events: Sequence[E]
    record: Record | None
    """None when there was nothing to do."""


@dataclass(frozen=True, slots=True)
class _Fold(Generic[S]):
    state: S
    sequence: int = 0
    since_snapshot: int = 0


class Entities(Generic[S, C, E]):
    """All the entities of one kind. Any service may load them; only their writer executes."""

    def __init__(
        self, log: Log, kind: Kind[E], rules: Rules[S, C, E], cache_size: int = 512
    ) -> None:
        self._log = log
        self._kind = kind
        self._rules = rules
        self._cache_size = cache_size
        self._cache: OrderedDict[str, _Fold[S]] = OrderedDict()
        self._locks = Locks()
        self._snapshots = Snapshots[S](log, rules, get_type_hints(rules.initial)["return"], kind)

    async def load(self, entity: str) -> S:
        """The state as of now. An entity that was never written has the initial one."""
        if not is_id(entity):
            return self._rules.initial()
        async with self._locks.soon(entity):
            return (await self._catch_up(entity)).state

    async def load_when(self, entity: str, wanted: Callable[[S], bool], timeout_s: float) -> S:
        """The first state that is `wanted`, or the latest when the time is up."""
        deadline = time.monotonic() + timeout_s
        pause_s = 0.02
        while not wanted(state := await self.load(entity)) and time.monotonic() < deadline:
            await asyncio.sleep(pause_s)
            pause_s = min(pause_s * 1.5, 0.5)
        return state

    def note(self, record: Record) -> None:
        """Fold a record that is at hand, which saves `execute` a read if it is the latest."""
        fold = self._cached(record.envelope.entity)
        if follows(record, fold.sequence):
            self._remember(record.envelope.entity, self._apply(fold, record))

    async def execute(self, entity: str, command: C, cause: Cause | None = None) -> Decision[S, E]:
        """Decide and append. The cause defaults to the record or request being handled."""
        cause = cause or current_cause.get() or Cause.fresh()
        if not is_id(entity):
            raise Refusal("not_found", f"There is no such {self._kind.name}.", 404)
        async with self._locks.soon(entity):
            # The append checks the cached state for free. A "no" has no such check, so it
            # stands only when it was decided on a state that we have just read.
            fold, fresh = self._cached(entity), False
            for tries in range(_MAX_TRIES):
                try:
                    events = self._rules.decide(command, fold.state)
                    if events:
                        return await self._append(entity, fold, events, cause)
                    if fresh:
                        return Decision(fold.state, (), None)
                except Refusal as refusal:
                    if fresh or isinstance(refusal, Unavailable):
                        raise
                except Conflict:
                    await asyncio.sleep(random.uniform(0, 0.005 * tries**2))
                fold, fresh = await self._catch_up(entity), True
        raise Unavailable("contended", f"Too many writers at once on this {self._kind.name}.")

    async def _append(
        self, entity: str, fold: _Fold[S], events: Sequence[E], cause: Cause
    ) -> Decision[S, E]:
        # Evolve first: an event that cannot be folded must never reach the log.
        state = reduce(self._rules.evolve, events, fold.state)
        record = await self._log.append(
            self._kind, entity, events, after=fold.sequence, cause=cause
        )
        await self._keep(entity, _Fold(state, record.sequence, fold.since_snapshot + 1), record)
        return Decision(state, events, record)

    async def _catch_up(self, entity: str) -> _Fold[S]:
        fold = self._cached(entity)
        last = await self._log.last(self._kind.subject(entity))
        if last is None:
            return fold
        # Most entities are a few records behind; only a longer way is worth a snapshot.
        fold = await self._read_singly(fold, last)
        if fold.sequence < last.sequence:
            saved = await self._snapshots.load(last.subject)
            if saved and saved[1] > fold.sequence:
                fold = await self._read_singly(_Fold(*saved), last)
        if fold.sequence < last.sequence:
            fold, last = await self._read_batches(fold, last)
        await self._keep(entity, fold, last)
        return fold

    async def _read_singly(self, fold: _Fold[S], last: Record) -> _Fold[S]:
        for _ in range(_SINGLE_READS):
            if fold.sequence >= last.sequence:
                break
            is_next = follows(last, fold.sequence)
            record = last if is_next else await self._log.next(last.subject, fold.sequence)
            if record is None:
                raise _leader_changing()
            fold = self._apply(fold, record)
        return fold

    async def _read_batches(self, fold: _Fold[S], last: Record) -> tuple[_Fold[S], Record]:
        """The fold and its last record, which may have been written since `last`."""
        async with aclosing(read(self._log, after=fold.sequence, subject=last.subject)) as batches:
            async for batch in batches:
                fold = reduce(self._apply, batch, fold)
                if fold.sequence >= last.sequence:
                    return fold, batch[-1]
        raise _leader_changing()

    def _apply(self, fold: _Fold[S], record: Record) -> _Fold[S]:
        state = reduce(self._rules.evolve, self._kind.events(record), fold.state)
        return _Fold(state, record.sequence, fold.since_snapshot + 1)

    async def _keep(self, entity: str, fold: _Fold[S], record: Record) -> None:
        if fold.since_snapshot >= SNAPSHOT_EVERY and fold.sequence == record.sequence:
            await self._snapshots.save(record.subject, fold.state, record.sequence, record.raw)
            fold = _Fold(fold.state, fold.sequence)
        self._remember(entity, fold)

    def _cached(self, entity: str) -> _Fold[S]:
        return self._cache.get(entity) or _Fold(self._rules.initial())

    def _remember(self, entity: str, fold: _Fold[S]) -> None:
        self._cache[entity] = fold
        self._cache.move_to_end(entity)
        if len(self._cache) > self._cache_size:
            self._cache.popitem(last=False)


def _leader_changing() -> Unavailable:
    return Unavailable("log_unavailable", "The log is changing its leader.")
