"""A tournament: opened by the operator, entered until its deadline, then played in rounds."""

from datetime import datetime
from typing import Annotated, Literal

import msgspec

from wulin_schemas.combat import Side
from wulin_schemas.envelope import Event, Kind
from wulin_schemas.ladder import Contender
from wulin_schemas.requests import Request
from wulin_schemas.rules import RuledEvent

Instant = Annotated[datetime, msgspec.Meta(tz=True)]
Format = Literal["auto", "round_robin", "swiss"]
"""`auto` is a round robin, or Swiss if the field is large."""


class Terms(msgspec.Struct, frozen=True, kw_only=True):
    name: str
    deadline: Instant
    maps: tuple[str, ...]
    arena_rules: str
    """The version of the arena's rules that every match is played by."""
    invited: bool = False
    format: Format = "auto"
    rounds: int | None = None
    """Of Swiss. None leaves it to the size of the field."""
    sets: int = 1
    """How often a pair meets on each map from each side."""
    finalists: int = 0
    """This many of the best go on to a knockout."""


class Placing(msgspec.Struct, frozen=True, kw_only=True):
    """A row of the standings. `low` to `high` is the 95% interval of `rating`."""

    entry: str
    rating: int
    low: int
    high: int
    wins: int
    draws: int
    losses: int


class PairResult(msgspec.Struct, frozen=True, array_like=True):
    """The matches of two fighters in one round, as `first` saw them."""

    first: str
    second: str
    wins: int
    draws: int
    losses: int
    repeats: int
    """How many only repeated an earlier one, move for move."""


class TournamentOpened(RuledEvent, frozen=True, kw_only=True):
    terms: Terms
    secret_hash: str
    """The commitment: SHA-256 of the secret, which is private content until entries close."""


class InvitationsIssued(Event, frozen=True, kw_only=True):
    """They are numbered from 1, on from earlier ones. The server never learns whose they are."""

    hashes: list[str]


class EntryMade(Event, frozen=True, kw_only=True):
    """It replaces the fighter's earlier entry."""

    entry: Contender
    invitation: int | None
    at: Instant


class EntryWithdrawn(Event, frozen=True, kw_only=True):
    fighter: str
    by: Literal["entrant", "operator", "invitation", "ban"]
    """`invitation`: its holder entered another fighter."""
    at: Instant


class EntriesClosed(Event, frozen=True, kw_only=True):
    secret: str
    at: Instant
    early: bool
    """The operator closed it before the deadline."""
    field: list[Contender]
    """In the order that the lot drew them."""


class TournamentRoundPaired(Event, frozen=True, kw_only=True):
    round: int
    knockout: bool
    pairs: list[tuple[str, str]]


class TournamentRoundPlayed(Event, frozen=True, kw_only=True):
    round: int
    results: list[PairResult]


class KnockoutSeeded(Event, frozen=True, kw_only=True):
    standings: list[Placing]
    """Of the whole field, before the knockout."""


class TournamentFinished(Event, frozen=True, kw_only=True):
    """The whole result, so that one inclusion proof shows it."""

    name: str
    standings: list[Placing]
    """In the final order. A knockout moves its finalists, and changes no rating or count."""
    entries: list[Contender]
    """In the same order."""


class TournamentCancelled(Event, frozen=True, kw_only=True):
    reason: str


TournamentEvent = (
    TournamentOpened
    | InvitationsIssued
    | EntryMade
    | EntryWithdrawn
    | EntriesClosed
    | TournamentRoundPaired
    | TournamentRoundPlayed
    | KnockoutSeeded
    | TournamentFinished
    | TournamentCancelled
)
TOURNAMENT = Kind[TournamentEvent]("tournament", TournamentEvent, writer="arena-sim")


class OpenTournament(Request[None], frozen=True, kw_only=True):
    """Asking again with the same id and terms changes nothing."""

    service = "arena-sim"
    repeatable = True
    tournament: str
    terms: Terms
    invitation_hashes: tuple[str, ...] = ()


class IssueInvitations(Request[list[int]], frozen=True, kw_only=True):
    """The reply has their numbers. A hash that the tournament has already keeps its number."""

    service = "arena-sim"
    repeatable = True
    tournament: str
    hashes: list[str]


class EnterTournament(Request[EntryMade], frozen=True, kw_only=True):
    service = "arena-sim"
    tournament: str
    entry: Contender
    invitation_hash: str | None = None


class WithdrawEntry(Request[None], frozen=True, kw_only=True):
    service = "arena-sim"
    tournament: str
    fighter: str
    by_operator: bool = False


class CloseEntries(Request[None], frozen=True, kw_only=True):
    service = "arena-sim"
    timeout_s = 60
    tournament: str


class CancelTournament(Request[None], frozen=True, kw_only=True):
    service = "arena-sim"
    tournament: str
    reason: str


class ListUnfinishedTournaments(Request[dict[str, datetime | None]], frozen=True, kw_only=True):
    """By id: the deadline of one that is open, and None for one that is being played."""

    service = "replay-store"


class MatchOutcome(msgspec.Struct, frozen=True, array_like=True):
    winner: Side | None
    game: str
    """Equal for matches that repeat each other."""


class RoundProgress(msgspec.Struct, frozen=True, kw_only=True):
    scheduled: int
    played: int
    outcomes: dict[str, MatchOutcome] = {}
    """By match, once all are played."""
    ladder_waiting: int = 0
    """How many of the ladder's matches are in the same queue."""


class GetRoundProgress(Request[RoundProgress], frozen=True, kw_only=True):
    service = "replay-store"
    tournament: str
    round: int
    matches: int
    """How many the round has."""
