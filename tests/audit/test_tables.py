"""`wulin data`, read back by the programs that its users have."""

import csv
import json

import duckdb
import pandas
import pytest

from tests.audit import recorded
from wulin.client import Client
from wulin.commands.data import command as write_tables
from wulin_arena.ranking.board import Board
from wulin_arena.review.match import review
from wulin_audit.tables.rows import TABLES
from wulin_schemas.match import MATCH
from wulin_schemas.problems import Refusal
from wulin_schemas.tournament import TOURNAMENT

NAMES = ["=1+1", "007", "NA", 'Li, "the" 逍遙']


def read_lines(path):
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def read_csv(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


@pytest.mark.parametrize("history", [recorded.first, recorded.latest])
async def test_the_tables_say_what_the_log_says(history, tmp_path):
    history = history()
    await write_tables(tmp_path, export=history.file, format="jsonl")
    matches, ratings, places, findings = (read_lines(tmp_path / f"{t}.jsonl") for t in TABLES)
    assert {row["match"]: row["digest"] for row in matches} == history.digests()

    board = Board()
    for record in history.records:
        board.apply(record)
    last = {row["fighter"]: (row["rating"], row["low"], row["high"]) for row in ratings}
    ranked = [view for view in board.fighters() if view.matches and view.rating]
    assert ranked and all(last[view.id] == (view.rating, view.low, view.high) for view in ranked)

    ends = [TOURNAMENT.events(record)[-1] for record in history.find("TournamentFinished")]
    assert [(row["fighter"], row["rating"]) for row in places] == [
        (placing.entry, placing.rating) for end in ends for placing in end.standings
    ]

    match = findings[0]["match"]
    own = (r for r in history.records if r.subject == MATCH.subject(match))
    scheduled, played = (event for record in own for event in MATCH.events(record))
    reviewed = review(scheduled.setup, played.recording)
    assert [(r["side"], r["finding"], r["cost"]) for r in findings if r["match"] == match] == [
        (side, each.key, each.cost) for side in "ab" for each in getattr(reviewed, side).findings
    ]


async def test_pandas_and_duckdb_read_every_table_with_the_documented_types(tmp_path):
    for format, read in (
        ("csv", pandas.read_csv),
        ("jsonl", lambda path: pandas.read_json(path, lines=True)),
    ):
        await write_tables(tmp_path, export=recorded.first().file, format=format)
        documented = read(tmp_path / f"columns.{format}")
        for table in ("matches", "ratings", "findings"):
            path, own = tmp_path / f"{table}.{format}", documented[documented.table == table]
            frame, relation = read(path), duckdb.sql(f"FROM '{path}'")
            assert list(frame.columns) == relation.columns == list(own.column)
            assert len(frame) == len(relation) > 0
            found = dict(zip(relation.columns, map(str, relation.types), strict=True))
            for column in own[own.type != "text"].itertuples():
                if frame[column.column].notna().any():
                    expected = {"integer": "BIGINT", "time": "TIMESTAMP"}[column.type]
                    assert found[column.column].startswith(expected), (path, column)


async def test_names_from_a_server_stay_text(arena, environment, tmp_path, monkeypatch):
    for name in NAMES:
        async with Client(environment["WULIN_URL"]) as client:
            await client.register(name, agent="-2")
            await client.submit("function onIdle(me) { me.move('toward_enemy'); }")
            await client.match(await client.challenge("chunyang_novice"))
    monkeypatch.setenv("WULIN_NATS_URL", environment["WULIN_NATS_URL"])
    monkeypatch.chdir(tmp_path)
    for format in ("csv", "jsonl"):
        await write_tables(tmp_path / "out", format=format, only=("Matches",))
    own = [row for row in read_lines(tmp_path / "out/matches.jsonl") if row["a_agent"] == "-2"]
    assert [row["a_name"] for row in own] == NAMES
    frame = pandas.read_csv(tmp_path / "out/matches.csv").query("purpose == 'challenge'")
    assert list(frame.a_name) == ["'=1+1", "'007", "'NA", NAMES[-1]]
    assert set(frame.a_agent) == {"'-2"}
    assert {path.stem for path in (tmp_path / "out").iterdir()} == {"matches", "columns"}


async def test_only_earlier_tables_are_replaced_and_only_by_whole_ones(tmp_path):
    out, export = tmp_path / "out", recorded.first()
    for _ in range(2):
        await write_tables(out, export=export.file, only=("matches,ratings",))
    before = {path: path.read_bytes() for path in out.iterdir()}
    assert len(read_csv(out / "matches.csv")) == len(export.digests())
    (cut := tmp_path / "cut.jsonl").write_bytes(export.export[:-300])
    with pytest.raises(Refusal, match=r"cut\.jsonl:\d+"):
        await write_tables(out, export=cut)
    assert {path: path.read_bytes() for path in out.iterdir()} == before

    (out / "findings.csv").write_text("my,own\n")
    with pytest.raises(Refusal, match="stays as it is"):
        await write_tables(out, export=export.file)
    with pytest.raises(Refusal, match="no table 'games'"):
        await write_tables(out, export=export.file, only=("games",))
