"""The queries behind the pages of playthroughs. None grows with a playthrough's length."""

import sqlite3

import msgspec

from wulin_diagnostics.playthrough_tables import info_of, row_of, summary
from wulin_paladin.standings import Run, rank
from wulin_schemas.playthrough import CommandPlayed
from wulin_schemas.playthrough_views import (
    GameSummary,
    GetPlaythroughStandings,
    GetRecordedSteps,
    GetStoredPicture,
    MilestoneView,
    Position,
    RecordedSteps,
    SceneVisit,
    Standings,
    StoredPicture,
)
from wulin_schemas.problems import Refusal

MAX_GAMES = 12
MAX_RANKED_RUNS = 2000
MAX_AGENTS = 50
STEPS_PER_PAGE = 20
NOTES_PER_PAGE = 40

_GAMES = """SELECT game, id, max(sequence) AS latest, count(*) AS runs,
count(DISTINCT variation) AS variations FROM playthroughs"""


def standings(db: sqlite3.Connection, request: GetPlaythroughStandings) -> Standings:
    rows = db.execute(f"{_GAMES} GROUP BY game ORDER BY latest DESC LIMIT {MAX_GAMES}").fetchall()
    games = [_game(db, row) for row in rows]
    if request.game is None and not rows:
        return Standings(games=games)
    query = f"{_GAMES} WHERE game = ? GROUP BY game"
    chosen = db.execute(query, (request.game or rows[0]["game"],)).fetchone()
    if chosen is None:
        raise Refusal("unknown_game", "Nobody has played such a game here.", 404)
    played = db.execute(
        "SELECT * FROM playthroughs WHERE game = ? AND commands > 0 ORDER BY sequence DESC LIMIT ?",
        (chosen["game"], MAX_RANKED_RUNS),
    )
    return Standings(
        games=games,
        game=_game(db, chosen),
        milestones=[milestone.name for milestone in info_of(db, chosen["id"]).milestones],
        agents=rank([_run(db, row) for row in played.fetchall()])[:MAX_AGENTS],
    )


def _game(db: sqlite3.Connection, row: sqlite3.Row) -> GameSummary:
    title = info_of(db, row["id"]).title
    return GameSummary(
        id=row["game"], title=title, playthroughs=row["runs"], variations=row["variations"]
    )


def _run(db: sqlite3.Connection, row: sqlite3.Row) -> Run:
    points = _points(db, row["id"])
    reached = [points.get(milestone.goal) for milestone in info_of(db, row["id"]).milestones]
    return Run(summary(row), reached, max(points.values(), default=0))


def _points(db: sqlite3.Connection, id: str) -> dict[str, int]:
    rows = db.execute("SELECT goal, number FROM points WHERE playthrough = ?", (id,))
    return dict(map(tuple, rows))


def steps(db: sqlite3.Connection, request: GetRecordedSteps) -> RecordedSteps:
    id, row, info = request.id, row_of(db, request.id), info_of(db, request.id)
    number = min(request.number or row["commands"], row["commands"])
    window = {"id": id, "number": number, "after": number - STEPS_PER_PAGE}
    within = "playthrough = :id AND number > :after AND number <= :number ORDER BY number DESC"
    events = db.execute(f"SELECT event FROM played WHERE {within}", window)
    commands = [msgspec.json.decode(event, type=CommandPlayed) for (event,) in events]
    window["scene"] = commands[0].scene if commands else 0
    so_far = "playthrough = :id AND number <= :number"
    latest = "ORDER BY number DESC LIMIT 1"
    floor = db.execute(
        f"SELECT hash FROM floors WHERE {so_far} AND scene = :scene {latest}", window
    )
    picture = db.execute(f"SELECT number FROM pictures WHERE {so_far} {latest}", window)
    notes = db.execute(
        f"SELECT number, hash FROM notes WHERE {within}, sequence DESC LIMIT {NOTES_PER_PAGE}",
        window,
    )
    trodden = db.execute(
        f"SELECT x, y, east FROM trodden WHERE {so_far} AND scene = :scene", window
    )
    visits = db.execute("SELECT scene, first, last FROM visits WHERE playthrough = :id", window)
    points = _points(db, id)
    position = Position(
        playthrough=summary(row),
        title=info.title,
        number=number,
        milestones=[MilestoneView(each.name, points.get(each.goal)) for each in info.milestones],
        scenes=[SceneVisit(*visit) for visit in visits],
        trodden=[(x, y, bool(east)) for x, y, east in trodden],
    )
    return RecordedSteps(
        position=position,
        game=info,
        commands=commands,
        notes=[(after, digest) for after, digest in notes],
        floor_hash=next(floor, [None])[0],
        picture=next(picture, [None])[0],
    )


def picture(db: sqlite3.Connection, request: GetStoredPicture) -> StoredPicture:
    query = "SELECT hash FROM pictures WHERE playthrough = ? AND number = ?"
    if (row := db.execute(query, (request.id, request.number)).fetchone()) is None:
        raise Refusal("no_picture", "No picture was kept of that command.", 404)
    return StoredPicture(info_of(db, request.id).public, row["hash"])
