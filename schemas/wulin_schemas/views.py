"""What replay-store folds for anyone who watches, and how to ask for it."""

from datetime import datetime
from typing import Literal

import msgspec

from wulin_schemas.combat import Ending, Replay, Side
from wulin_schemas.match import Purpose
from wulin_schemas.requests import Request
from wulin_schemas.rules import FIRST_VERSION

LadderStatus = Literal["no_code", "placing", "settled", "resting", "banned"]
Result = Literal["win", "loss", "draw"]


class FighterView(msgspec.Struct, frozen=True, kw_only=True):
    """`matches`, `wins`, `losses` and `draws` count rated matches. `rank` is a named rank's key."""

    id: str
    name: str
    sect: str
    agent: str | None
    house: bool
    version: int
    status: LadderStatus
    rating: int
    rank: str
    place: int | None
    matches: int
    wins: int
    losses: int
    draws: int
    sect_name: str = ""
    rank_name: str = ""
    low: int | None = None
    high: int | None = None
    """The 95% interval of `rating`. A fighter that is `unranked` has none."""


class VersionRecord(msgspec.Struct, frozen=True, kw_only=True):
    """How one version of the code did, in rated and unrated matches together."""

    version: int
    code_hash: str
    submitted: datetime
    wins: int
    losses: int
    draws: int


class RatingPoint(msgspec.Struct, frozen=True, kw_only=True):
    match: str
    version: int
    rating: int


class ResultCounts(msgspec.Struct, frozen=True, kw_only=True):
    wins: int
    losses: int
    draws: int


class OpponentRecord(ResultCounts, frozen=True, kw_only=True):
    id: str
    name: str
    house: bool
    version: int
    rating: int | None


class MapRecord(ResultCounts, frozen=True, kw_only=True):
    map: str


MoveCause = Literal[
    "first_rating", "results", "opponent_left", "opponents_moved", "new_code", "only_faults"
]


class RatingMove(msgspec.Struct, frozen=True, kw_only=True):
    """The last change of a rating. `matches` and `wins` count the results that were new."""

    time: datetime
    cause: MoveCause
    before: int | None
    after: int | None
    matches: int = 0
    wins: int = 0
    text: str = ""
    """The same in words."""


class Profile(FighterView, frozen=True, kw_only=True):
    versions: list[VersionRecord]
    """The latest 100, newest first."""
    ratings: list[RatingPoint]
    """The latest 200 ratings, each with the last match before it, oldest first."""
    by_opponent: list[OpponentRecord] = []
    """The results that its rating rests on, against the 100 strongest of those opponents."""
    by_map: list[MapRecord] = []
    last_move: RatingMove | None = None
    capped: bool = False
    """Its other results would put it higher than its results against the house allow."""


class GetProfile(Request[Profile], frozen=True, kw_only=True):
    service = "replay-store"
    fighter: str


class GetVersion(Request[VersionRecord], frozen=True, kw_only=True):
    service = "replay-store"
    fighter: str
    version: int


class AgentStanding(msgspec.Struct, frozen=True, kw_only=True):
    agent: str
    fighters: int
    best_rating: int
    mean_rating: int
    matches: int
    wins: int


class Leaderboard(msgspec.Struct, frozen=True, kw_only=True):
    fighters: list[FighterView]
    total: int
    agents: list[AgentStanding]
    """The 50 agents with the best rated fighters."""
    as_of: int | None = None
    """Pass it with the next `offset`, and that page is of the same board as this one."""
    rules: str = FIRST_VERSION
    """The version of the ladder's rules that gave these ratings."""


class GetLeaderboard(Request[Leaderboard], frozen=True, kw_only=True):
    service = "replay-store"
    offset: int
    limit: int
    as_of: int | None = None


class EntrantView(msgspec.Struct, frozen=True, kw_only=True):
    id: str | None
    """None for a duellist."""
    name: str
    sect: str
    version: int


class MatchView(msgspec.Struct, frozen=True, kw_only=True):
    id: str
    status: Literal["scheduled", "played"]
    purpose: Purpose
    scheduled: datetime
    seed: int
    map: str
    a: EntrantView
    b: EntrantView
    winner: Side | None
    reason: Ending | None
    frames: int | None
    digest: str | None
    tournament: str | None = None


class GetMatch(Request[MatchView], frozen=True, kw_only=True):
    service = "replay-store"
    match: str


class MatchPage(msgspec.Struct, frozen=True, kw_only=True):
    matches: list[MatchView]
    next: int | None
    """Pass it as `before` for the next page."""


class ListMatches(Request[MatchPage], frozen=True, kw_only=True):
    """Newest first. `version` and `result` are the fighter's."""

    service = "replay-store"
    fighter: str | None = None
    version: int | None = None
    result: Result | None = None
    before: int | None = None
    limit: int = 20


class CountWaiting(Request[int], frozen=True, kw_only=True):
    """This fighter's challenges that have yet to be played."""

    service = "replay-store"
    challenger: str


class MatchReplay(Replay, frozen=True, kw_only=True):
    match: MatchView


class GetReplay(Request[MatchReplay], frozen=True, kw_only=True):
    service = "replay-store"
    match: str
