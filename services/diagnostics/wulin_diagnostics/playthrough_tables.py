"""The fold of playthroughs. It holds no private content, only the hashes that name it."""

import sqlite3
from collections.abc import Sequence

import msgspec
from msgspec.structs import replace

from wulin_eventlog.projections import Projection
from wulin_paladin import diagnosis, scoring
from wulin_paladin.memory import traces
from wulin_schemas.envelope import Record
from wulin_schemas.playthrough import (
    PLAYTHROUGH,
    CommandPlayed,
    GameInfo,
    NoteWritten,
    PlaythroughStarted,
    PlaythroughStopped,
    PlaythroughSummary,
)
from wulin_schemas.problems import Refusal

_TABLES = """
CREATE TABLE playthroughs (
    sequence INTEGER PRIMARY KEY, id TEXT UNIQUE, agent TEXT, seed INTEGER, data_hash TEXT,
    game TEXT, variation INTEGER, milestones INTEGER, started TEXT, last_played TEXT,
    stopped INTEGER DEFAULT 0, commands INTEGER DEFAULT 0, scene INTEGER DEFAULT 0,
    clock_ms INTEGER DEFAULT 0, deaths INTEGER DEFAULT 0, loads INTEGER DEFAULT 0,
    refusals INTEGER DEFAULT 0, score INTEGER DEFAULT 0, finished INTEGER DEFAULT 0
);
CREATE INDEX playthroughs_of_game ON playthroughs (game, sequence);
CREATE TABLE infos (playthrough TEXT PRIMARY KEY, info BLOB);
CREATE TABLE commands (
    playthrough TEXT, number INTEGER, status TEXT, reason TEXT, signature TEXT, scene INTEGER,
    broke_ground INTEGER, PRIMARY KEY (playthrough, number)
) WITHOUT ROWID;
CREATE TABLE played (playthrough TEXT, number INTEGER, event BLOB, UNIQUE (playthrough, number));
CREATE TABLE firsts (
    playthrough TEXT, achievement TEXT, number INTEGER, PRIMARY KEY (playthrough, achievement)
) WITHOUT ROWID;
CREATE TABLE points (
    playthrough TEXT, goal TEXT, number INTEGER, PRIMARY KEY (playthrough, goal)
) WITHOUT ROWID;
CREATE TABLE visits (
    playthrough TEXT, scene INTEGER, first INTEGER, last INTEGER, PRIMARY KEY (playthrough, scene)
) WITHOUT ROWID;
CREATE TABLE trodden (
    playthrough TEXT, scene INTEGER, x INTEGER, y INTEGER, east INTEGER, number INTEGER,
    PRIMARY KEY (playthrough, scene, x, y, east)
) WITHOUT ROWID;
CREATE TABLE floors (
    playthrough TEXT, scene INTEGER, number INTEGER, hash TEXT,
    PRIMARY KEY (playthrough, scene, number)
) WITHOUT ROWID;
CREATE TABLE pictures (
    playthrough TEXT, number INTEGER, hash TEXT, PRIMARY KEY (playthrough, number)
) WITHOUT ROWID;
CREATE TABLE notes (
    playthrough TEXT, number INTEGER, sequence INTEGER, hash TEXT,
    PRIMARY KEY (playthrough, number, sequence)
) WITHOUT ROWID
"""


def projection() -> Projection:
    return Projection(
        name="playthroughs", tables=_TABLES, apply=_apply, kinds=[PLAYTHROUGH], sparse=True
    )


def row_of(db: sqlite3.Connection, id: str) -> sqlite3.Row:
    row: sqlite3.Row | None = db.execute(
        "SELECT * FROM playthroughs WHERE id = ?", (id,)
    ).fetchone()
    if row is None:
        raise Refusal("unknown_playthrough", "There is no such playthrough.", 404)
    return row


def summary(row: sqlite3.Row) -> PlaythroughSummary:
    return msgspec.convert(dict(row), PlaythroughSummary, strict=False)


def info_of(db: sqlite3.Connection, id: str) -> GameInfo:
    row = db.execute("SELECT info FROM infos WHERE playthrough = ?", (id,)).fetchone()
    return msgspec.json.decode(row[0], type=GameInfo) if row else GameInfo()


def _apply(db: sqlite3.Connection, records: Sequence[Record]) -> None:
    for record in records:
        id, time = record.envelope.entity, record.envelope.time.isoformat()
        for event in PLAYTHROUGH.events(record):
            match event:
                case PlaythroughStarted():
                    _apply_start(db, record.sequence, id, time, event)
                case CommandPlayed():
                    _apply_command(db, id, time, event)
                    _apply_traces(db, id, event)
                case NoteWritten():
                    db.execute(
                        "INSERT INTO notes SELECT id, commands, ?, ? FROM playthroughs"
                        " WHERE id = ?",
                        (record.sequence, event.note_hash, id),
                    )
                case PlaythroughStopped():
                    db.execute("UPDATE playthroughs SET stopped = 1 WHERE id = ?", (id,))


def _apply_start(
    db: sqlite3.Connection, sequence: int, id: str, time: str, start: PlaythroughStarted
) -> None:
    info = start.game or GameInfo()
    game = scoring.game_id(start), info.variation, len(info.milestones) or None
    db.execute(
        "INSERT INTO playthroughs (sequence, id, agent, seed, data_hash, game, variation,"
        " milestones, started, last_played) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        (sequence, id, start.agent, start.seed, start.data_hash, *game, time, time),
    )
    db.execute("INSERT INTO infos VALUES (?, ?)", (id, msgspec.json.encode(info)))


def _apply_command(db: sqlite3.Connection, id: str, time: str, played: CommandPlayed) -> None:
    firsts = [(id, achievement, played.number) for achievement in diagnosis.achievements(played)]
    broke_ground = db.executemany("INSERT OR IGNORE INTO firsts VALUES (?, ?, ?)", firsts).rowcount
    mark = diagnosis.Mark(diagnosis.signature(played), played.scene, broke_ground > 0)
    db.execute(
        "INSERT INTO commands VALUES (?, ?, ?, ?, ?, ?, ?)",
        (id, played.number, played.status, played.reason, *mark),
    )
    scored = 0
    if mark.broke_ground:
        points = [(id, goal, played.number) for goal in scoring.points(info_of(db, id), played)]
        scored = max(
            db.executemany("INSERT OR IGNORE INTO points VALUES (?, ?, ?)", points).rowcount, 0
        )
    added = scoring.deaths(played), played.loads, played.status == "refused", scored
    db.execute(
        "UPDATE playthroughs SET commands = ?, scene = ?, clock_ms = ?, finished = ?,"
        " last_played = ?, deaths = deaths + ?, loads = loads + ?, refusals = refusals + ?,"
        " score = score + ? WHERE id = ?",
        (played.number, played.scene, played.clock_ms, played.finished, time, *added, id),
    )


def _apply_traces(db: sqlite3.Connection, id: str, played: CommandPlayed) -> None:
    number = played.number
    event = msgspec.json.encode(replace(played, inputs="", checkpoint=None))
    db.execute("INSERT INTO played VALUES (?, ?, ?)", (id, number, event))
    treads = [(id, w.scene, *tread, number) for w in played.walked for tread in traces.treads(w)]
    db.executemany("INSERT OR IGNORE INTO trodden VALUES (?, ?, ?, ?, ?, ?)", treads)
    if played.scene:
        db.execute(
            "INSERT INTO visits VALUES (?1, ?2, ?3, ?3) ON CONFLICT DO UPDATE SET last = ?3",
            (id, played.scene, number),
        )
    if played.floor_hash:
        row = id, played.scene, number, played.floor_hash
        db.execute("INSERT INTO floors VALUES (?, ?, ?, ?)", row)
    if played.picture_hash:
        db.execute("INSERT INTO pictures VALUES (?, ?, ?)", (id, number, played.picture_hash))
