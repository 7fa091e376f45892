"""The leaderboard: each fighter's record, beside the rating that the last round gave it."""

from datetime import datetime
from typing import NamedTuple

from msgspec.structs import replace

from wulin_arena.ranking.rules import LADDER_RULES
from wulin_arena.ratings import UNRANKED, rank_of
from wulin_arena.standings import Standing, Standings
from wulin_schemas.envelope import Record
from wulin_schemas.ladder import LADDER, Rating, RoundPlanned
from wulin_schemas.rules import FIRST_VERSION
from wulin_schemas.views import FighterView, LadderStatus, MoveCause, RatingMove


class Row(NamedTuple):
    """What a board shows of a fighter, and what can differ from one moment to the next."""

    version: int
    status: LadderStatus
    score: int
    """The board's order, highest first and then by id: the rating, or -1 for the unranked."""
    rating: int
    low: int | None
    high: int | None
    wins: int
    losses: int
    draws: int


def row_of(standing: Standing, published: Rating | None, rules: str) -> Row:
    version, record = standing.version, (standing.wins, standing.losses, standing.draws)
    if rules == FIRST_VERSION:
        return Row(version, standing.status, standing.score, standing.rating, None, None, *record)
    own = published if published and published.version == version else None
    status: LadderStatus = own.status if own else "placing"
    if standing.banned or standing.code_hash is None:
        status = standing.status
    if own is None or own.rating is None:
        return Row(version, status, -1, 0, None, None, *record)
    return Row(version, status, own.rating, own.rating, own.low, own.high, *record)


def view_of(standing: Standing, row: Row, place: int | None) -> FighterView:
    shown = {field: value for field, value in row._asdict().items() if field != "score"}
    return replace(
        standing.view(place),
        **shown,
        rank=rank_of(row.rating) if row.score >= 0 else UNRANKED,
        matches=row.wins + row.losses + row.draws,
    )


def move_between(old: Rating | None, new: Rating, time: datetime) -> RatingMove | None:
    """Why a published rating differs from the one before it. None if it does not."""
    if old is None or old.version != new.version:
        old = Rating(fighter=new.fighter, version=new.version, status="placing")
    matches, wins = new.played - old.played, new.won - old.won
    cause: MoveCause
    if new.status == "resting":
        cause = "only_faults"
    elif new.rating == old.rating:
        return None
    elif old.rating is None:
        cause, matches, wins = "first_rating", new.played, new.won
    elif new.played - new.counted > old.played - old.counted:
        cause = "opponent_left"
    else:
        # Only a win can raise a rating, and only a match that was not won can lower it.
        explaining = wins if (new.rating or 0) > old.rating else matches - wins
        cause = "results" if explaining else "opponents_moved"
    return RatingMove(
        time=time, cause=cause, before=old.rating, after=new.rating, matches=matches, wins=wins
    )


class Board:
    """The whole fold in memory, for whoever has the records and no database."""

    def __init__(self) -> None:
        self.standings = Standings()
        self.rules = FIRST_VERSION
        """The version in force: that of the last planned round."""
        self._published: dict[str, Rating] = {}

    def apply(self, record: Record) -> None:
        self.standings.apply(record)
        for event in LADDER.events(record) if LADDER.holds(record) else ():
            if isinstance(event, RoundPlanned):
                self.rules = LADDER_RULES[event.rules].version
                self._published |= {rating.fighter: rating for rating in event.plan.ratings}

    def fighters(self, rules: str | None = None) -> list[FighterView]:
        version = LADDER_RULES[rules or self.rules].version
        listed = [
            (standing, row_of(standing, self._published.get(standing.id), version))
            for standing in self.standings.fighters.values()
            if not standing.banned
        ]
        listed.sort(key=lambda each: (-each[1].score, each[0].id))
        return [view_of(standing, row, place) for place, (standing, row) in enumerate(listed, 1)]
