"""Questions about the log's records, wherever they are read from."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import reduce
from typing import Any

from wulin_arena import diagnosis, fighter, ladder, match
from wulin_arena.tournament import entity as tournament
from wulin_audit.lines import envelope_of
from wulin_letters import delivery, inbox, postmaster
from wulin_paladin import playthrough
from wulin_schemas import catalog
from wulin_schemas.envelope import Envelope, Record
from wulin_story import picture, player, publication

RULES: dict[str, Any] = {
    "delivery": delivery,
    "diagnosis": diagnosis,
    "fighter": fighter,
    "inbox": inbox,
    "ladder": ladder,
    "match": match,
    "picture": picture,
    "player": player,
    "playthrough": playthrough,
    "postmaster": postmaster,
    "tournament": tournament,
    "world": publication,
}
"""The module that each kind of entity's own service folds it with."""

Moment = int | datetime
"""A record's sequence, or a time."""


def evolved(state: object | None, record: Record) -> object:
    """An entity's state after one more of its records. None stands for its initial state."""
    name = record.envelope.kind
    rules, events = RULES[name], catalog.kinds()[name].events(record)
    return reduce(rules.evolve, events, rules.initial() if state is None else state)


def is_after(record: Record, moment: Moment) -> bool:
    return record.sequence > moment if isinstance(moment, int) else record.envelope.time > moment


@dataclass(frozen=True, kw_only=True)
class Filter:
    """A record must match every field that is set."""

    kinds: Sequence[str] = ()
    types: Sequence[str] = ()
    entity: str | None = None
    correlation: str | None = None
    after: Moment = 0

    def admits(self, record: Record) -> bool:
        envelope = envelope_of(record)
        if envelope is None:
            return self == Filter()
        return (
            (not self.kinds or envelope.kind in self.kinds)
            and (not self.types or any(event.type in self.types for event in envelope.events))
            and self.entity in (None, envelope.entity)
            and self.correlation in (None, envelope.correlation)
            and is_after(record, self.after)
        )


def is_named(record: Record, name: str) -> bool:
    """By its sequence, its own id, its entity's or its correlation id."""
    if str(record.sequence) == name:
        return envelope_of(record) is not None
    envelope = envelope_of(record) if name.rpartition("/")[2].encode() in record.raw else None
    return envelope is not None and name in _names_of(envelope)


def chain(named: Iterable[Record], related: Sequence[Record]) -> Iterator[tuple[int, Record]]:
    """The causes and effects of the named records, each with its depth, a cause before its effects.

    `related` holds, in log order, every record that shares a correlation id with one of them.
    """
    by_id = {record.envelope.id: record for record in related}
    effects = {record.envelope.id for record in named}
    for record in related:
        if record.envelope.causation in effects:
            effects.add(record.envelope.id)
    kept = set(effects)
    # One reaction may write to an entity in several steps, each of which leads to the next.
    reactions = set()
    for record in reversed(related):
        cause = record.envelope.causation
        if cause in by_id and (record.envelope.id in kept or (cause, record.subject) in reactions):
            kept |= {record.envelope.id, cause}
            reactions.add((cause, record.subject))
    children: dict[str | None, list[Record]] = {}
    for record in related:
        if record.envelope.id in kept:
            cause = record.envelope.causation
            children.setdefault(cause if cause in by_id else None, []).append(record)
    pending = [(0, record) for record in reversed(children.get(None, []))]
    while pending:
        depth, record = pending.pop()
        yield depth, record
        pending += [(depth + 1, each) for each in reversed(children.pop(record.envelope.id, []))]


def _names_of(envelope: Envelope) -> tuple[str, ...]:
    return envelope.id, envelope.correlation, envelope.entity, f"{envelope.kind}/{envelope.entity}"
