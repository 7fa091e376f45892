"""A projection of the letters that have not reached their player, and of the stopped addresses."""

import sqlite3
from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

import msgspec

from wulin_eventlog.projections import Projection
from wulin_letters.delivery import parts_of
from wulin_schemas.delivery import (
    DELIVERY,
    DeliveryEvent,
    LetterWithheld,
    ListStopped,
    ListUndelivered,
    ResendRequested,
    SendingDeferred,
    SendingFailed,
    StoppedAddress,
    StoppedPage,
    UndeliveredLetter,
    UndeliveredPage,
)
from wulin_schemas.envelope import Record
from wulin_schemas.inbox import (
    INBOX,
    InboxEvent,
    LetterReceived,
    MailResumed,
    MailStopped,
    PlayerErased,
)

PAGE_SIZE = 200

_TABLES = """
CREATE TABLE undelivered (
    sequence INTEGER PRIMARY KEY, id TEXT UNIQUE, player TEXT, purpose TEXT, number INTEGER,
    status TEXT, reason TEXT, smtp_code INTEGER, time TEXT
);
CREATE INDEX by_player ON undelivered (player, purpose, number);
CREATE TABLE last_settled (player TEXT PRIMARY KEY, time TEXT);
CREATE TABLE stopped (sequence INTEGER PRIMARY KEY, player TEXT UNIQUE, reason TEXT, time TEXT)
"""


class Place(NamedTuple):
    """How many kept letters to the same player come first, and when one last left the queue."""

    ahead: int
    moved_at: datetime | None


def place_of(db: sqlite3.Connection, id: str) -> Place:
    player, purpose, number = parts_of(id)
    (ahead,) = db.execute(
        "SELECT count(*) FROM undelivered"
        " WHERE player = ? AND purpose = ? AND number < ? AND status = 'kept'",
        (player, purpose, number),
    ).fetchone()
    moved = db.execute("SELECT time FROM last_settled WHERE player = ?", (player,)).fetchone()
    return Place(ahead, moved and datetime.fromisoformat(moved["time"]))


def list_undelivered(db: sqlite3.Connection, request: ListUndelivered) -> UndeliveredPage:
    rows, last = _page(db, "undelivered", request.after)
    return UndeliveredPage(letters=msgspec.convert(rows, tuple[UndeliveredLetter, ...]), next=last)


def list_stopped(db: sqlite3.Connection, request: ListStopped) -> StoppedPage:
    rows, last = _page(db, "stopped", request.after)
    return StoppedPage(addresses=msgspec.convert(rows, tuple[StoppedAddress, ...]), next=last)


def _page(
    db: sqlite3.Connection, table: str, after: int
) -> tuple[list[dict[str, object]], int | None]:
    query = f"SELECT * FROM {table} WHERE sequence > ? ORDER BY sequence LIMIT ?"
    rows = db.execute(query, (after, PAGE_SIZE)).fetchall()
    return [dict(row) for row in rows], rows[-1]["sequence"] if len(rows) == PAGE_SIZE else None


def _apply(db: sqlite3.Connection, records: Sequence[Record]) -> None:
    for record in records:
        if DELIVERY.holds(record):
            for outcome in DELIVERY.events(record):
                _apply_outcome(db, record, outcome)
        else:
            for change in INBOX.events(record):
                _apply_change(db, record, change)


def _apply_outcome(db: sqlite3.Connection, record: Record, event: DeliveryEvent) -> None:
    id, time = record.envelope.entity, record.envelope.time.isoformat()
    if not isinstance(event, SendingDeferred | ResendRequested):
        db.execute("INSERT OR REPLACE INTO last_settled VALUES (?, ?)", (event.player, time))
    if standing := _standing(event):
        row = (record.sequence, id, event.player, *parts_of(id)[1:], *standing, time)
        db.execute("INSERT OR REPLACE INTO undelivered VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", row)
    else:
        db.execute("DELETE FROM undelivered WHERE id = ?", (id,))


def _standing(event: DeliveryEvent) -> tuple[str, str, int | None] | None:
    """The status, reason and code of a letter that may yet be delivered."""
    match event:
        case SendingDeferred():
            return "kept", event.about, event.smtp_code
        case ResendRequested():
            return "kept", "resending", None
        case SendingFailed(bounced=True):
            return "failed", "bounced", event.smtp_code
        case SendingFailed():
            return "failed", "bad_address" if event.bad_address else event.reason, event.smtp_code
        case LetterWithheld(reason="stopped"):
            return "withheld", event.reason, None
        case _:
            return None


def _apply_change(db: sqlite3.Connection, record: Record, event: InboxEvent) -> None:
    player = record.envelope.entity
    if isinstance(event, MailStopped):
        row = (record.sequence, player, event.reason, record.envelope.time.isoformat())
        db.execute("INSERT OR REPLACE INTO stopped VALUES (?, ?, ?, ?)", row)
    if isinstance(event, LetterReceived):
        db.execute("DELETE FROM stopped WHERE player = ? AND reason = 'asked'", (player,))
    if isinstance(event, MailResumed | PlayerErased):
        db.execute("DELETE FROM stopped WHERE player = ?", (player,))
    if isinstance(event, PlayerErased):
        db.execute("DELETE FROM undelivered WHERE player = ?", (player,))


UNDELIVERED = Projection(
    name="undelivered", tables=_TABLES, apply=_apply, kinds=[DELIVERY, INBOX], sparse=True
)
