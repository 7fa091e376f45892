"""What the events of a tournament add up to."""

import msgspec
from msgspec.structs import replace

from wulin_arena.tournament.rules import TOURNAMENT_RULES, TournamentRules
from wulin_schemas.ids import derive_id
from wulin_schemas.problems import Refusal
from wulin_schemas.tournament import (
    EntriesClosed,
    EntryMade,
    EntryWithdrawn,
    InvitationsIssued,
    KnockoutSeeded,
    PairResult,
    Placing,
    Terms,
    TournamentCancelled,
    TournamentEvent,
    TournamentFinished,
    TournamentOpened,
    TournamentRoundPaired,
    TournamentRoundPlayed,
)
from wulin_schemas.tournament_views import TournamentStatus


class Tournament(msgspec.Struct, frozen=True, kw_only=True):
    opened: TournamentOpened | None = None
    invitations: tuple[str, ...] = ()
    entries: dict[str, EntryMade] = {}
    """By fighter."""
    entered: str = ""
    """A hash of every entry ever made. Taking one out leaves it, and so the seeds, as they are."""
    closed: EntriesClosed | None = None
    round: int = 0
    in_play: TournamentRoundPaired | None = None
    results: tuple[PairResult, ...] = ()
    """Those before the knockout."""
    seeding: list[Placing] = []
    knockout_results: tuple[PairResult, ...] = ()
    finished: TournamentFinished | None = None
    cancelled: TournamentCancelled | None = None

    @property
    def opening(self) -> TournamentOpened:
        if self.opened is None:
            raise unknown_tournament()
        return self.opened

    @property
    def terms(self) -> Terms:
        return self.opening.terms

    @property
    def rules(self) -> TournamentRules:
        return TOURNAMENT_RULES[self.opening.rules]

    @property
    def status(self) -> TournamentStatus:
        if self.finished or self.cancelled:
            return "finished" if self.finished else "cancelled"
        return "playing" if self.closed else "open"

    @property
    def field(self) -> list[str]:
        return [entry.fighter for entry in self.closed.field] if self.closed else []


def initial() -> Tournament:
    return Tournament()


def evolve(state: Tournament, event: TournamentEvent) -> Tournament:
    match event:
        case TournamentOpened():
            return Tournament(opened=event)
        case InvitationsIssued(hashes=hashes):
            return replace(state, invitations=(*state.invitations, *hashes))
        case EntryMade(entry=entry):
            # Not its time, which the server could choose.
            entered = derive_id(state.entered, entry.fighter, entry.code_hash)
            return replace(state, entries=state.entries | {entry.fighter: event}, entered=entered)
        case EntryWithdrawn(fighter=fighter):
            return replace(state, entries={f: e for f, e in state.entries.items() if f != fighter})
        case EntriesClosed():
            return replace(state, closed=event)
        case TournamentRoundPaired():
            return replace(state, round=event.round, in_play=event)
        case TournamentRoundPlayed(results=results) if state.seeding:
            played = (*state.knockout_results, *results)
            return replace(state, in_play=None, knockout_results=played)
        case TournamentRoundPlayed(results=results):
            return replace(state, in_play=None, results=(*state.results, *results))
        case KnockoutSeeded(standings=standings):
            return replace(state, seeding=standings)
        case TournamentFinished():
            return replace(state, finished=event)
        case TournamentCancelled():
            return replace(state, cancelled=event)


def lot_of(state: Tournament, secret: str) -> str:
    """What the draw and every seed follow from."""
    return derive_id("lot", secret, state.entered)


def unknown_tournament() -> Refusal:
    return Refusal("unknown_tournament", "No tournament has this id.", 404)
