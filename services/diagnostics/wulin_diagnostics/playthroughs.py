"""Lists, explains and compares playthroughs. It reads no dialog, so anyone may see it."""

import sqlite3
from collections.abc import Sequence
from itertools import groupby, islice

import msgspec

from wulin_eventlog.projections import Projection
from wulin_paladin import diagnosis
from wulin_runtime.service import Service
from wulin_schemas.envelope import Record
from wulin_schemas.playthrough import (
    PLAYTHROUGH,
    CommandPlayed,
    ComparedAgent,
    ComparedRun,
    ComparePlaythroughs,
    Comparison,
    GetPlaythroughDiagnosis,
    ListPlaythroughs,
    PlaythroughDiagnosis,
    PlaythroughPage,
    PlaythroughStarted,
    PlaythroughStopped,
    PlaythroughSummary,
)
from wulin_schemas.problems import Refusal

MAX_COMPARED = 500
MAX_MILESTONES = 20
MAX_FINDINGS = 200

_TABLES = """
CREATE TABLE playthroughs (
    sequence INTEGER PRIMARY KEY, id TEXT UNIQUE, agent TEXT, seed INTEGER, data_hash TEXT,
    started TEXT, stopped INTEGER DEFAULT 0, commands INTEGER DEFAULT 0, scene INTEGER DEFAULT 0,
    clock_ms INTEGER DEFAULT 0, deaths INTEGER DEFAULT 0, loads INTEGER DEFAULT 0,
    refusals INTEGER DEFAULT 0
);
CREATE TABLE commands (
    playthrough TEXT, number INTEGER, status TEXT, reason TEXT, signature TEXT, scene INTEGER,
    broke_ground INTEGER, PRIMARY KEY (playthrough, number)
) WITHOUT ROWID;
CREATE TABLE firsts (
    playthrough TEXT, achievement TEXT, number INTEGER, PRIMARY KEY (playthrough, achievement)
) WITHOUT ROWID
"""


def wire(service: Service) -> None:
    projection = Projection(
        name="playthroughs", tables=_TABLES, apply=_apply, kinds=[PLAYTHROUGH], sparse=True
    )
    projector = service.project(projection)
    service.answer(ListPlaythroughs, projector.query(_list))
    service.answer(GetPlaythroughDiagnosis, projector.query(_diagnose))
    service.answer(ComparePlaythroughs, projector.query(_compare))


def _apply(db: sqlite3.Connection, records: Sequence[Record]) -> None:
    for record in records:
        id, time = record.envelope.entity, record.envelope.time.isoformat()
        for event in PLAYTHROUGH.events(record):
            match event:
                case PlaythroughStarted():
                    db.execute(
                        "INSERT INTO playthroughs (sequence, id, agent, seed, data_hash, started)"
                        " VALUES (?, ?, ?, ?, ?, ?)",
                        (record.sequence, id, event.agent, event.seed, event.data_hash, time),
                    )
                case CommandPlayed():
                    _apply_command(db, id, event)
                case PlaythroughStopped():
                    db.execute("UPDATE playthroughs SET stopped = 1 WHERE id = ?", (id,))


def _apply_command(db: sqlite3.Connection, id: str, played: CommandPlayed) -> None:
    firsts = [(id, achievement, played.number) for achievement in diagnosis.achievements(played)]
    broke_ground = db.executemany("INSERT OR IGNORE INTO firsts VALUES (?, ?, ?)", firsts).rowcount
    mark = diagnosis.Mark(diagnosis.signature(played), played.scene, broke_ground > 0)
    db.execute(
        "INSERT INTO commands VALUES (?, ?, ?, ?, ?, ?, ?)",
        (id, played.number, played.status, played.reason, *mark),
    )
    deaths = sum(battle.result == "lost" for battle in played.battles)
    refused = played.status == "refused"
    db.execute(
        "UPDATE playthroughs SET commands = ?, scene = ?, clock_ms = ?, deaths = deaths + ?,"
        " loads = loads + ?, refusals = refusals + ? WHERE id = ?",
        (played.number, played.scene, played.clock_ms, deaths, played.loads, refused, id),
    )


def _summary(row: sqlite3.Row) -> PlaythroughSummary:
    return msgspec.convert(dict(row), PlaythroughSummary, strict=False)


def _list(db: sqlite3.Connection, request: ListPlaythroughs) -> PlaythroughPage:
    rows = db.execute(
        """SELECT * FROM playthroughs WHERE (:agent IS NULL OR agent = :agent) AND (:before IS
        NULL OR sequence < (SELECT sequence FROM playthroughs WHERE id = :before))
        ORDER BY sequence DESC LIMIT :most""",
        {"agent": request.agent, "before": request.before, "most": request.limit + 1},
    ).fetchall()
    page = [_summary(row) for row in rows[: request.limit]]
    return PlaythroughPage(page, next=page[-1].id if len(rows) > request.limit else None)


def _diagnose(db: sqlite3.Connection, request: GetPlaythroughDiagnosis) -> PlaythroughDiagnosis:
    row = db.execute("SELECT * FROM playthroughs WHERE id = ?", (request.id,)).fetchone()
    if row is None:
        raise Refusal("unknown_playthrough", "There is no such playthrough.", 404)
    commands = db.execute(
        "SELECT signature, scene, broke_ground FROM commands WHERE playthrough = ? ORDER BY number",
        (request.id,),
    )
    marks = [diagnosis.Mark(*command) for command in commands]
    return PlaythroughDiagnosis(
        playthrough=_summary(row),
        refused=_by_reason(db, request.id, "refused"),
        interrupted=_by_reason(db, request.id, "interrupted"),
        loops=list(islice(diagnosis.loops(marks), MAX_FINDINGS)),
        stalls=list(islice(diagnosis.stalls(marks), MAX_FINDINGS)),
    )


def _by_reason(db: sqlite3.Connection, id: str, status: str) -> dict[str, int]:
    rows = db.execute(
        "SELECT reason, count(*) FROM commands WHERE playthrough = ? AND status = ?"
        " GROUP BY reason ORDER BY 2 DESC, 1",
        (id, status),
    )
    return dict(map(tuple, rows))


def _compare(db: sqlite3.Connection, request: ComparePlaythroughs) -> Comparison:
    if len(request.milestones) > MAX_MILESTONES:
        raise Refusal("bad_milestone", f"Compare by {MAX_MILESTONES} milestones at most.")
    milestones = dict(map(diagnosis.parse_milestone, request.milestones))
    rows = db.execute(
        """SELECT * FROM playthroughs WHERE :agents = '[]'
        OR agent IN (SELECT value FROM json_each(:agents))
        ORDER BY sequence DESC LIMIT :most""",
        {"agents": msgspec.json.encode(request.agents).decode(), "most": MAX_COMPARED},
    ).fetchall()
    runs = [_compared(db, _summary(row), milestones) for row in rows]

    # Scene 2 of one game is not scene 2 of another.
    def group(run: ComparedRun) -> tuple[str, str]:
        return run.playthrough.data_hash, run.playthrough.agent

    return Comparison(
        [
            ComparedAgent(agent=agent, data_hash=data_hash, runs=list(own))
            for (data_hash, agent), own in groupby(sorted(runs, key=group), key=group)
        ]
    )


def _compared(
    db: sqlite3.Connection, summary: PlaythroughSummary, milestones: dict[str, str]
) -> ComparedRun:
    query = "SELECT min(number) FROM firsts WHERE playthrough = ? AND achievement = ?"
    reached = {
        label: db.execute(query, (summary.id, achievement)).fetchone()[0]
        for label, achievement in milestones.items()
    }
    return ComparedRun(playthrough=summary, milestones=reached)
