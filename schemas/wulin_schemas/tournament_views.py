"""What anyone may see of tournaments, and the bodies of their HTTP routes."""

from datetime import datetime
from typing import Annotated, Literal

import msgspec

from wulin_schemas.api import Body, VersionNumber
from wulin_schemas.requests import Request
from wulin_schemas.tournament import Format, Instant, Placing
from wulin_schemas.views import EntrantView, MatchPage

MAX_INVITATIONS = 512

TournamentStatus = Literal["open", "playing", "finished", "cancelled"]


class EntryView(EntrantView, frozen=True, kw_only=True):
    """`version` is the one that was entered. The name is today's."""

    id: str
    agent: str | None
    invitation: int | None
    banned: bool


class TournamentStanding(Placing, frozen=True, kw_only=True):
    place: int
    name: str


class KnockoutTie(msgspec.Struct, frozen=True, kw_only=True):
    """`first` was placed higher, so it goes through if they are level, or if it has a bye."""

    first: str
    second: str | None
    wins: int = 0
    draws: int = 0
    losses: int = 0
    winner: str | None = None


class TournamentSummary(msgspec.Struct, frozen=True, kw_only=True):
    id: str
    name: str
    status: TournamentStatus
    deadline: datetime
    invited: bool
    format: Format
    """Once entries have closed, the one that is played."""
    entry_count: int
    winner: EntryView | None


class TournamentView(TournamentSummary, frozen=True, kw_only=True):
    maps: tuple[str, ...]
    arena_rules: str
    sets: int
    finalists: int
    invitations: int
    secret_hash: str
    secret: str | None
    closed_early: datetime | None
    cancelled_because: str | None
    round: int
    rounds: int
    """With the knockout's. It and `matches` are 0 until entries close."""
    matches_played: int
    matches: int
    entries: list[EntryView]
    removed: list[EntryView]
    """Entries that the operator took out, or that a ban did. The latest 100."""
    standings: list[TournamentStanding]
    """From the rounds that are complete."""
    bracket: list[list[KnockoutTie]]
    """The knockout's stages so far."""
    result_sequence: int | None
    """Of the record that holds the final standings."""


class GetTournament(Request[TournamentView], frozen=True, kw_only=True):
    service = "replay-store"
    timeout_s = 30
    tournament: str


class TournamentPage(msgspec.Struct, frozen=True, kw_only=True):
    tournaments: list[TournamentSummary]
    next: int | None
    """Pass it as `before` for the next page."""


class ListTournaments(Request[TournamentPage], frozen=True, kw_only=True):
    """Newest first."""

    service = "replay-store"
    before: int | None = None
    limit: int = 20


class CrossTable(msgspec.Struct, frozen=True, kw_only=True):
    scores: dict[str, dict[str, tuple[int, int, int]]]
    """By fighter and opponent: wins, draws and losses, without the knockout."""


class GetCrossTable(Request[CrossTable], frozen=True, kw_only=True):
    service = "replay-store"
    tournament: str


class ListTournamentMatches(Request[MatchPage], frozen=True, kw_only=True):
    """Newest first."""

    service = "replay-store"
    tournament: str
    fighter: str | None = None
    opponent: str | None = None
    before: int | None = None
    limit: int = 20


class TournamentOrder(Body, frozen=True, kw_only=True):
    """By default it has every map and the newest rules. With no `invitations`, anyone may enter."""

    name: str
    deadline: Instant
    maps: Annotated[list[str], msgspec.Meta(max_length=100)] | None = None
    arena_rules: str | None = None
    format: Format = "auto"
    rounds: int | None = None
    sets: int = 1
    finalists: int = 0
    invitations: Annotated[int, msgspec.Meta(ge=0, le=MAX_INVITATIONS)] = 0


class InvitationOrder(Body, frozen=True, kw_only=True):
    count: Annotated[int, msgspec.Meta(ge=1, le=MAX_INVITATIONS)]


class InvitationCode(msgspec.Struct, frozen=True, kw_only=True):
    number: int
    code: str
    link: str


class TournamentLinks(msgspec.Struct, frozen=True, kw_only=True):
    """Keep the codes: only their hashes are stored."""

    id: str
    link: str
    invitations: list[InvitationCode]


class EntryOrder(Body, frozen=True, kw_only=True):
    """`version` defaults to the latest. Replacing an entry needs no `invitation`."""

    version: VersionNumber | None = None
    invitation: Annotated[str, msgspec.Meta(max_length=1000)] | None = None


class EntryReceipt(msgspec.Struct, frozen=True, kw_only=True):
    tournament: str
    fighter: str
    version: int
    code_hash: str
    invitation: int | None


class Cancellation(Body, frozen=True, kw_only=True):
    reason: str
