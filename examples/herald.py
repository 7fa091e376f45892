"""A whole service: it announces each result, and says how many matches the log holds."""

import sqlite3
from collections.abc import Sequence

from wulin_eventlog.projections import Projection
from wulin_runtime.service import Service
from wulin_schemas.envelope import Record
from wulin_schemas.match import MATCH, MatchEvent, MatchPlayed
from wulin_schemas.requests import Request


class CountMatches(Request[int], frozen=True):
    service = "herald"


async def wire(service: Service) -> None:
    service.react("announce", MATCH, announce)
    tables = "CREATE TABLE matches (id TEXT PRIMARY KEY)"
    matches = service.project(Projection(name="matches", tables=tables, apply=note, kinds=[MATCH]))
    service.answer(CountMatches, matches.query(count))


async def announce(record: Record, event: MatchEvent) -> None:
    """A reaction may run twice, so what it does must bear repeating."""
    if isinstance(event, MatchPlayed):
        print(f"Match {record.envelope.entity} ended by {event.recording.reason}.")


def note(db: sqlite3.Connection, records: Sequence[Record]) -> None:
    db.executemany("REPLACE INTO matches VALUES (?)", [[r.envelope.entity] for r in records])


def count(db: sqlite3.Connection, request: CountMatches) -> int:
    return int(db.execute("SELECT count(*) FROM matches").fetchone()[0])
