"""Load, decide, append, and try again on conflict: the one way that anything is written."""

import asyncio
import random
import time
from collections import OrderedDict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import reduce
from typing import Generic, Protocol, TypeVar, get_type_hints

from wulin_eventlog.causes import Cause, current_cause
from wulin_eventlog.locks import Locks
from wulin_eventlog.log import Conflict, Log, follows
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
        self._snapshots = Snapshots[S](log, rules, get_type_hints(rules.initial)["return"])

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
        subject = self._kind.subject(entity)
        fold = self._cached(entity)
        last = await self._log.last(subject)
        steps = 0
        while last and fold.sequence < last.sequence:
            # Most entities are a record or two long; only a longer walk is worth a snapshot.
            if steps == 2:
                saved = await self._snapshots.load(subject)
                if saved and saved[1] > fold.sequence:
                    fold = _Fold(*saved)
            elif record := await self._next(fold.sequence, last):
                state = reduce(self._rules.evolve, self._kind.events(record), fold.state)
                fold = _Fold(state, record.sequence, fold.since_snapshot + 1)
            else:
                raise Unavailable("log_unavailable", "The log is changing its leader.")
            steps += 1
        if last:
            await self._keep(entity, fold, last)
        return fold

    async def _next(self, after: int, last: Record) -> Record | None:
        return last if follows(last, after) else await self._log.next(last.subject, after)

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
