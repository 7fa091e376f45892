"""Explains conversations and quests, from a projection that holds no personal data."""

import sqlite3
from collections.abc import Sequence
from datetime import UTC, datetime

import msgspec

from wulin_eventlog.projections import Projection
from wulin_runtime.service import Service
from wulin_schemas.conversation import (
    ConversationReport,
    GetConversationReport,
    GetQuestReport,
    ListPlayers,
    PlayerList,
    QuestReport,
)
from wulin_schemas.envelope import Record
from wulin_schemas.inbox import INBOX, PlayerErased
from wulin_schemas.player import PLAYER
from wulin_schemas.problems import Refusal, Unavailable
from wulin_schemas.world import WORLD, World
from wulin_story.letter_stats import Ledger, conversation_report, quest_report, summary_of
from wulin_story.progress import ending_in, steps_done_in

_TABLES = """
CREATE TABLE ledgers (player TEXT PRIMARY KEY, ended INTEGER, steps INTEGER, ledger BLOB);
CREATE INDEX by_progress ON ledgers (ended DESC, steps DESC, player);
CREATE TABLE erased (player TEXT PRIMARY KEY);
CREATE TABLE world (only INTEGER PRIMARY KEY, world BLOB);
CREATE VIEW players AS SELECT * FROM ledgers WHERE player NOT IN (SELECT player FROM erased)
"""

_read_ledger = msgspec.json.Decoder(Ledger).decode


def wire(service: Service) -> None:
    projection = Projection(
        name="conversations",
        tables=_TABLES,
        apply=_apply,
        kinds=[WORLD, INBOX, PLAYER],
        sparse=True,
    )
    projector = service.project(projection)
    service.answer(ListPlayers, projector.query(_players))
    service.answer(GetConversationReport, projector.query(_conversation))
    service.answer(GetQuestReport, projector.query(_quests))


def _apply(db: sqlite3.Connection, records: Sequence[Record]) -> None:
    touched: dict[str, Ledger] = {}
    for record in records:
        player = record.envelope.entity
        if PLAYER.holds(record):
            if player not in touched:
                touched[player] = _ledger(db, "ledgers", player) or Ledger()
            for event in PLAYER.events(record):
                touched[player].enter(event, record.envelope.time)
        elif WORLD.holds(record):
            _adopt(db, WORLD.events(record)[-1].world)
        elif any(isinstance(event, PlayerErased) for event in INBOX.events(record)):
            db.execute("REPLACE INTO erased VALUES (?)", (player,))
    if touched:
        world = _world(db)
        rows = [(p, *_rank(each, world), msgspec.json.encode(each)) for p, each in touched.items()]
        db.executemany("REPLACE INTO ledgers VALUES (?, ?, ?, ?)", rows)


def _adopt(db: sqlite3.Connection, world: World) -> None:
    """Another edition may have other steps and endings, so everyone is ranked again."""
    db.execute("REPLACE INTO world VALUES (1, ?)", (msgspec.json.encode(world),))
    ledgers = db.execute("SELECT player, ledger FROM ledgers")
    ranks = [(*_rank(_read_ledger(raw), world), player) for player, raw in ledgers]
    db.executemany("UPDATE ledgers SET ended = ?, steps = ? WHERE player = ?", ranks)


def _rank(ledger: Ledger, world: World) -> tuple[bool, int]:
    return ending_in(world, ledger.progress) is not None, steps_done_in(world, ledger.progress)


def _players(db: sqlite3.Connection, request: ListPlayers) -> PlayerList:
    world = _world(db)
    rows = db.execute(
        "SELECT player, ledger FROM players ORDER BY ended DESC, steps DESC, player"
        " LIMIT ? OFFSET ?",
        (request.limit, request.offset),
    )
    players = tuple(summary_of(player, _read_ledger(raw), world) for player, raw in rows)
    (total,) = db.execute("SELECT count(*) FROM players").fetchone()
    return PlayerList(players=players, total=total)


def _conversation(db: sqlite3.Connection, request: GetConversationReport) -> ConversationReport:
    ledger = _ledger(db, "players", request.player)
    if ledger is None:
        raise Refusal("unknown_player", "No letter of this player has been opened.", 404)
    return conversation_report(request.player, ledger, _world(db))


def _quests(db: sqlite3.Connection, _: GetQuestReport) -> QuestReport:
    ledgers = (_read_ledger(raw) for (raw,) in db.execute("SELECT ledger FROM players"))
    return quest_report(ledgers, _world(db), datetime.now(UTC))


def _ledger(db: sqlite3.Connection, table: str, player: str) -> Ledger | None:
    row = db.execute(f"SELECT ledger FROM {table} WHERE player = ?", (player,)).fetchone()
    return _read_ledger(row[0]) if row else None


def _world(db: sqlite3.Connection) -> World:
    row = db.execute("SELECT world FROM world").fetchone()
    if row is None:
        raise Unavailable("no_world", "No world has been published yet.")
    return msgspec.json.decode(row[0], type=World)
