"""The tables and their columns. Later releases add columns at the end, and change none."""

from collections.abc import Iterator
from datetime import datetime
from typing import Annotated, get_args, get_type_hints

import msgspec

_TYPE_NAMES = {str: "text", int: "integer", datetime: "time"}

Name = Annotated[str, "The fighter's name at that time"]
Agent = Annotated[str | None, "What wrote the fighter, in its owner's words"]
Fighter = Annotated[str | None, "The fighter's id. Empty in a story's duel"]
Version = Annotated[int, "The version of its code"]
Sect = Annotated[str, "Its sect"]
Faults = Annotated[int, "How often its code failed"]
Forfeit = Annotated[str | None, "The kind of fault with which it gave the match up"]
Low = Annotated[int | None, "The lower end of the rating's 95% interval"]
High = Annotated[int | None, "The upper end"]

PEOPLES_TEXT = frozenset({"name", "agent", "a_name", "a_agent", "b_name", "b_agent", "title"})
"""The columns that hold whatever somebody typed."""


class MatchRow(msgspec.Struct, frozen=True, kw_only=True, gc=False):
    match: Annotated[str, "The match's id"]
    time: Annotated[datetime, "When its result was recorded, in UTC"]
    purpose: Annotated[str, "ladder, tournament, challenge, exhibition or duel"]
    tournament: Annotated[str | None, "The tournament's id"]
    rules: Annotated[str, "The version of the arena's rules"]
    map: Annotated[str, "The map's key"]
    seed: Annotated[int, "With the code, the sects and the map, it decides the match"]
    winner: Annotated[str, "a, b or draw"]
    reason: Annotated[str, "How it ended, such as knockout"]
    frames: Annotated[int, "How long it lasted"]
    a_fighter: Fighter
    a_name: Name
    a_agent: Agent
    a_version: Version
    a_sect: Sect
    a_faults: Faults
    a_forfeit: Forfeit
    b_fighter: Fighter
    b_name: Name
    b_agent: Agent
    b_version: Version
    b_sect: Sect
    b_faults: Faults
    b_forfeit: Forfeit
    digest: Annotated[str, "The hash of every action and state"]


class RatingRow(msgspec.Struct, frozen=True, kw_only=True, gc=False):
    time: Annotated[datetime, "From when the leaderboard showed this, in UTC"]
    rules: Annotated[str, "The version of the ladder's rules. Each has a scale of its own"]
    fighter: Annotated[str, "The fighter's id"]
    name: Name
    agent: Agent
    version: Version
    status: Annotated[str, "placing, settled or resting"]
    rating: Annotated[int | None, "Empty while it has too few results"]
    low: Low
    high: High
    matches: Annotated[int, "Rated matches of this version so far"]


class TournamentRow(msgspec.Struct, frozen=True, kw_only=True, gc=False):
    tournament: Annotated[str, "The tournament's id"]
    title: Annotated[str, "Its name"]
    time: Annotated[datetime, "When it finished, in UTC"]
    place: Annotated[int, "From 1. A knockout decides the places of its finalists"]
    fighter: Annotated[str, "The fighter's id"]
    name: Name
    agent: Agent
    version: Version
    sect: Sect
    rating: Annotated[int, "Within this tournament, before any knockout"]
    low: Low
    high: High
    wins: Annotated[int, "Matches won, before any knockout"]
    draws: Annotated[int, "Matches drawn"]
    losses: Annotated[int, "Matches lost"]


class FindingRow(msgspec.Struct, frozen=True, kw_only=True, gc=False):
    match: Annotated[str, "The match's id"]
    rules: Annotated[str, "The version of the diagnosis"]
    side: Annotated[str, "a or b"]
    fighter: Fighter
    version: Version
    result: Annotated[str, "win, loss or draw, for this side"]
    rank: Annotated[int, "1 is this side's most costly finding"]
    finding: Annotated[str, "Its key, as in the rules"]
    skill: Annotated[str | None, "The fighter's own skill, if it is about one"]
    source: Annotated[str | None, "What hurt it most: an enemy's skill, poison or mist"]
    cost: Annotated[int, "An estimate of the HP that was lost or not dealt"]
    times: Annotated[int, "How often it happened"]
    frame: Annotated[int, "Where the most costly time began"]


class ColumnRow(msgspec.Struct, frozen=True, kw_only=True):
    table: str
    column: str
    type: str
    meaning: str


Row = MatchRow | RatingRow | TournamentRow | FindingRow
TABLES: dict[str, type[Row]] = {
    "matches": MatchRow,
    "ratings": RatingRow,
    "tournaments": TournamentRow,
    "findings": FindingRow,
}


def columns() -> Iterator[ColumnRow]:
    for table, row in TABLES.items():
        for column, hint in get_type_hints(row, include_extras=True).items():
            kind, meaning = get_args(hint)
            name = _TYPE_NAMES[(get_args(kind) or [kind])[0]]
            yield ColumnRow(table=table, column=column, type=name, meaning=meaning)
