"""Where each player's letters and replies are in the log, so that none has to be searched for."""

import sqlite3
from collections.abc import Iterator, Sequence
from typing import TypeVar

from wulin_eventlog.projections import Projection
from wulin_letters.composing import message_name
from wulin_letters.delivery import delivery_of
from wulin_letters.inbox import fingerprint_of
from wulin_runtime.service import Service
from wulin_schemas.envelope import Event, Kind, Record
from wulin_schemas.inbox import INBOX, InboxEvent, LetterReceived
from wulin_schemas.player import PLAYER, ReplyWritten
from wulin_schemas.problems import Unavailable

E = TypeVar("E", bound=Event)

_TABLES = """
CREATE TABLE fingerprints (
    player TEXT, fingerprint TEXT, sequence INTEGER, place INTEGER,
    PRIMARY KEY (player, fingerprint)
) WITHOUT ROWID;
CREATE TABLE letters (
    player TEXT, number INTEGER, sequence INTEGER, place INTEGER, PRIMARY KEY (player, number)
) WITHOUT ROWID;
CREATE TABLE replies (
    player TEXT, number INTEGER, sequence INTEGER, place INTEGER, answers INTEGER, character TEXT,
    message TEXT, PRIMARY KEY (player, number)
) WITHOUT ROWID;
CREATE INDEX by_letter ON replies (player, answers, number);
CREATE INDEX by_character ON replies (player, character, number);
CREATE INDEX by_message ON replies (player, message)
"""

_LARGEST_NUMBER = 2**63 - 1

Place = tuple[int, int]
"""A record's sequence, and an event's position in that record."""


class LetterIndex:
    """It holds no personal data. An event costs one trip to the log, however old it is."""

    def __init__(self, service: Service) -> None:
        self._log = service.log
        projection = Projection(
            name="letters", tables=_TABLES, apply=_apply, kinds=[INBOX, PLAYER], sparse=True
        )
        self._projector = service.project(projection)

    async def by_fingerprint(self, player: str, fingerprint: str) -> InboxEvent | None:
        places = await self._find("fingerprints", player, "AND fingerprint = ?", fingerprint)
        return (await self._read(INBOX, places[0]))[1] if places else None

    async def newest_letters(self, player: str, limit: int) -> list[Place]:
        return await self._find("letters", player, "ORDER BY number DESC LIMIT ?", limit)

    async def newest_replies(self, player: str, limit: int) -> list[Place]:
        return await self._find("replies", player, "ORDER BY number DESC LIMIT ?", limit)

    async def replies_after(
        self, player: str, after: int, answering: int | None, limit: int
    ) -> list[Place]:
        """The oldest first."""
        if max(after, answering or 0) > _LARGEST_NUMBER:
            return []
        page = "AND number > ? ORDER BY number LIMIT ?"
        if answering is None:
            return await self._find("replies", player, page, after, limit)
        table = "replies INDEXED BY by_letter"
        return await self._find(table, player, f"AND answers = ? {page}", answering, after, limit)

    async def replies_from(self, player: str, character: str, limit: int) -> list[Place]:
        """The newest first."""
        terms = "AND character = ? ORDER BY number DESC LIMIT ?"
        return await self._find("replies INDEXED BY by_character", player, terms, character, limit)

    async def reply_mailed_as(self, player: str, message_id: str) -> list[Place]:
        name = message_id.removeprefix("<").partition("@")[0]
        return await self._find("replies INDEXED BY by_message", player, "AND message = ?", name)

    async def letter_at(self, place: Place) -> tuple[Record, LetterReceived]:
        record, event = await self._read(INBOX, place)
        assert isinstance(event, LetterReceived)
        return record, event

    async def reply_at(self, place: Place) -> tuple[Record, ReplyWritten]:
        record, event = await self._read(PLAYER, place)
        assert isinstance(event, ReplyWritten)
        return record, event

    async def _find(self, table: str, player: str, terms: str, *values: str | int) -> list[Place]:
        query = f"SELECT sequence, place FROM {table} WHERE player = ? {terms}"
        async with self._projector.current() as db:
            return [(sequence, place) for sequence, place in db.execute(query, (player, *values))]

    async def _read(self, kind: Kind[E], place: Place) -> tuple[Record, E]:
        sequence, position = place
        record = await self._log.at(sequence)
        if record is None:
            raise Unavailable("log_unavailable", f"The log does not give record {sequence}.")
        return record, kind.read(record.envelope.events[position])


def _apply(db: sqlite3.Connection, records: Sequence[Record]) -> None:
    for record in records:
        for table, row in _rows(record):
            db.execute(f"INSERT OR IGNORE INTO {table} VALUES ({','.join('?' * len(row))})", row)


def _rows(record: Record) -> Iterator[tuple[str, tuple[str | int, ...]]]:
    """It reads only the types that it lists, so a later release's new event stops no mail."""
    player = record.envelope.entity
    for position, stored in enumerate(record.envelope.events):
        place = record.sequence, position
        if INBOX.holds(record) and stored.type in INBOX.types:
            event = INBOX.read(stored)
            if fingerprint := fingerprint_of(event):
                yield "fingerprints", (player, fingerprint, *place)
            if isinstance(event, LetterReceived):
                yield "letters", (player, event.number, *place)
        elif stored.type == ReplyWritten.__name__:
            reply = PLAYER.read(stored)
            assert isinstance(reply, ReplyWritten)
            message = message_name(delivery_of(player, reply))
            yield "replies", (player, reply.number, *place, reply.answers, reply.character, message)
