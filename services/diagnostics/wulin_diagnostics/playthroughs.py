"""Lists, explains and compares playthroughs. It reads no dialog, so anyone may see it."""

import sqlite3
from itertools import groupby, islice

import msgspec

from wulin_diagnostics import playthrough_watching as watching
from wulin_diagnostics.playthrough_tables import projection, row_of, summary
from wulin_paladin import diagnosis
from wulin_runtime.service import Service
from wulin_schemas.playthrough import (
    ComparedAgent,
    ComparedRun,
    ComparePlaythroughs,
    Comparison,
    GetPlaythroughDiagnosis,
    ListPlaythroughs,
    PlaythroughDiagnosis,
    PlaythroughPage,
    PlaythroughSummary,
)
from wulin_schemas.playthrough_views import (
    GetPlaythroughStandings,
    GetRecordedSteps,
    GetStoredPicture,
)
from wulin_schemas.problems import Refusal

MAX_COMPARED = 500
MAX_MILESTONES = 20
MAX_FINDINGS = 200


def wire(service: Service) -> None:
    projector = service.project(projection())
    service.answer(ListPlaythroughs, projector.query(_list))
    service.answer(GetPlaythroughDiagnosis, projector.query(_diagnose))
    service.answer(ComparePlaythroughs, projector.query(_compare))
    service.answer(GetPlaythroughStandings, projector.query(watching.standings))
    service.answer(GetRecordedSteps, projector.query(watching.steps))
    service.answer(GetStoredPicture, projector.query(watching.picture))


def _list(db: sqlite3.Connection, request: ListPlaythroughs) -> PlaythroughPage:
    rows = db.execute(
        """SELECT * FROM playthroughs WHERE (:agent IS NULL OR agent = :agent) AND (:before IS
        NULL OR sequence < (SELECT sequence FROM playthroughs WHERE id = :before))
        AND (:game IS NULL OR game = :game) ORDER BY sequence DESC LIMIT :limit + 1""",
        msgspec.structs.asdict(request),
    ).fetchall()
    page = [summary(row) for row in rows[: request.limit]]
    return PlaythroughPage(page, next=page[-1].id if len(rows) > request.limit else None)


def _diagnose(db: sqlite3.Connection, request: GetPlaythroughDiagnosis) -> PlaythroughDiagnosis:
    row = row_of(db, request.id)
    commands = db.execute(
        "SELECT signature, scene, broke_ground FROM commands WHERE playthrough = ? ORDER BY number",
        (request.id,),
    )
    marks = [diagnosis.Mark(*command) for command in commands]
    return PlaythroughDiagnosis(
        playthrough=summary(row),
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
    runs = [_compared(db, summary(row), milestones) for row in rows]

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
    db: sqlite3.Connection, run: PlaythroughSummary, milestones: dict[str, str]
) -> ComparedRun:
    query = "SELECT min(number) FROM firsts WHERE playthrough = ? AND achievement = ?"
    reached = {
        label: db.execute(query, (run.id, achievement)).fetchone()[0]
        for label, achievement in milestones.items()
    }
    return ComparedRun(playthrough=run, milestones=reached)
