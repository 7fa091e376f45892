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
from wulin_story.letter_stats import LetterStats, conversation_report, quest_report, summary_of
from wulin_story.progress import ending_in, steps_done_in

_TABLES = """
CREATE TABLE player_stats (player TEXT PRIMARY KEY, ended INTEGER, steps INTEGER, stats BLOB);
CREATE INDEX by_progress ON player_stats (ended DESC, steps DESC, player);
CREATE TABLE erased (player TEXT PRIMARY KEY);
CREATE TABLE world (only INTEGER PRIMARY KEY, world BLOB);
CREATE VIEW players AS SELECT * FROM player_stats WHERE player NOT IN (SELECT player FROM erased)
"""

_read_stats = msgspec.json.Decoder(LetterStats).decode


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
    touched: dict[str, LetterStats] = {}
    for record in records:
        player = record.envelope.entity
        if PLAYER.holds(record):
            if player not in touched:
                touched[player] = _stats(db, "player_stats", player) or LetterStats()
            for event in PLAYER.events(record):
                touched[player].enter(event, record.envelope.time)
        elif WORLD.holds(record):
            _adopt(db, WORLD.events(record)[-1].world)
        elif any(isinstance(event, PlayerErased) for event in INBOX.events(record)):
            db.execute("REPLACE INTO erased VALUES (?)", (player,))
    if touched:
        world = _world(db)
        rows = [(p, *_rank(each, world), msgspec.json.encode(each)) for p, each in touched.items()]
        db.executemany("REPLACE INTO player_stats VALUES (?, ?, ?, ?)", rows)


def _adopt(db: sqlite3.Connection, world: World) -> None:
    """Another edition may have other steps and endings, so everyone is ranked again."""
    db.execute("REPLACE INTO world VALUES (1, ?)", (msgspec.json.encode(world),))
    rows = db.execute("SELECT player, stats FROM player_stats")
    ranks = [(*_rank(_read_stats(raw), world), player) for player, raw in rows]
    db.executemany("UPDATE player_stats SET ended = ?, steps = ? WHERE player = ?", ranks)


def _rank(stats: LetterStats, world: World) -> tuple[bool, int]:
    return ending_in(world, stats.progress) is not None, steps_done_in(world, stats.progress)


def _players(db: sqlite3.Connection, request: ListPlayers) -> PlayerList:
    world = _world(db)
    rows = db.execute(
        "SELECT player, stats FROM players ORDER BY ended DESC, steps DESC, player"
        " LIMIT ? OFFSET ?",
        (request.limit, request.offset),
    )
    players = tuple(summary_of(player, _read_stats(raw), world) for player, raw in rows)
    (total,) = db.execute("SELECT count(*) FROM players").fetchone()
    return PlayerList(players=players, total=total)


def _conversation(db: sqlite3.Connection, request: GetConversationReport) -> ConversationReport:
    stats = _stats(db, "players", request.player)
    if stats is None:
        raise Refusal("unknown_player", "No letter of this player has been opened.", 404)
    return conversation_report(request.player, stats, _world(db))


def _quests(db: sqlite3.Connection, _: GetQuestReport) -> QuestReport:
    all_stats = (_read_stats(raw) for (raw,) in db.execute("SELECT stats FROM players"))
    return quest_report(all_stats, _world(db), datetime.now(UTC))


def _stats(db: sqlite3.Connection, table: str, player: str) -> LetterStats | None:
    row = db.execute(f"SELECT stats FROM {table} WHERE player = ?", (player,)).fetchone()
    return _read_stats(row[0]) if row else None


def _world(db: sqlite3.Connection) -> World:
    row = db.execute("SELECT world FROM world").fetchone()
    if row is None:
        raise Unavailable("no_world", "No world has been published yet.")
    return msgspec.json.decode(row[0], type=World)
