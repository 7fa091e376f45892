"""The `tournament` entity. The time and the secret arrive in its commands."""

from collections.abc import Sequence
from datetime import UTC, datetime

import msgspec
from msgspec.structs import replace

from wulin_arena.fighter import MAX_REASON_CHARS, checked_line
from wulin_arena.rulebook import RULEBOOKS
from wulin_arena.tournament.rules import TOURNAMENT_RULES
from wulin_arena.tournament.state import Tournament, lot_of, unknown_tournament
from wulin_arena.tournament.state import evolve as evolve
from wulin_arena.tournament.state import initial as initial
from wulin_arena.tournament.terms import checked_terms, most_entries
from wulin_schemas.ids import content_hash, derive_id
from wulin_schemas.ladder import Contender
from wulin_schemas.problems import Refusal
from wulin_schemas.tournament import (
    EntriesClosed,
    EntryMade,
    EntryWithdrawn,
    InvitationsIssued,
    TournamentCancelled,
    TournamentEvent,
    TournamentOpened,
)


class Open(msgspec.Struct, frozen=True):
    opened: TournamentOpened
    invitation_hashes: Sequence[str] = ()


class Invite(msgspec.Struct, frozen=True):
    hashes: Sequence[str]


class Enter(msgspec.Struct, frozen=True):
    entry: Contender
    at: datetime
    invitation_hash: str | None = None


class Withdraw(msgspec.Struct, frozen=True):
    fighter: str
    at: datetime
    by_operator: bool = False


class Close(msgspec.Struct, frozen=True):
    """Only the operator closes before the deadline. Those who are `banned` now are left out."""

    secret: str
    at: datetime
    banned: frozenset[str] = frozenset()
    by_operator: bool = False


class Proceed(msgspec.Struct, frozen=True):
    """What `rounds.after_round` gave for this round. Of several replicas, the first counts."""

    round: int
    events: Sequence[TournamentEvent]


class Cancel(msgspec.Struct, frozen=True):
    reason: str


Command = Open | Invite | Enter | Withdraw | Close | Proceed | Cancel


def decide(command: Command, state: Tournament) -> Sequence[TournamentEvent]:
    match command:
        case Open():
            return _open(command, state)
        case _ if state.opened is None:
            raise unknown_tournament()
        case Invite(hashes=hashes):
            return _invite(hashes, state)
        case Enter():
            return _enter(command, state)
        case Withdraw(fighter=fighter, at=at, by_operator=by_operator):
            _require_open(state, at)
            withdrawn = EntryWithdrawn(
                fighter=fighter, by="operator" if by_operator else "entrant", at=at
            )
            return [withdrawn] if fighter in state.entries else []
        case Close():
            return _close(command, state)
        case Proceed(round=number, events=events):
            return events if (state.status, state.round) == ("playing", number) else []
        case Cancel(reason=reason):
            if state.finished:
                raise Refusal("tournament_finished", "It is over, and its result stands.", 409)
            reason = checked_line("reason", reason, MAX_REASON_CHARS)
            return [] if state.cancelled else [TournamentCancelled(reason=reason)]


def _open(command: Open, state: Tournament) -> list[TournamentEvent]:
    opened = command.opened
    opened = replace(opened, terms=checked_terms(opened.terms, TOURNAMENT_RULES[opened.rules]))
    if state.opened is None:
        return [opened, *_invite(command.invitation_hashes, evolve(state, opened))]
    if state.terms != opened.terms or {*command.invitation_hashes} - {*state.invitations}:
        raise Refusal("idempotency_key_reused", "That key was used for another tournament.")
    return []


def _invite(hashes: Sequence[str], state: Tournament) -> list[TournamentEvent]:
    if not (new := [each for each in dict.fromkeys(hashes) if each not in state.invitations]):
        return []
    _require_open(state)
    if not state.terms.invited:
        raise Refusal("open_to_all", "Anyone may enter this tournament, with no invitation.", 409)
    if len(state.invitations) + len(new) > (most := most_entries(state.terms, state.rules)):
        raise Refusal("too_many_invitations", f"This format has room for {most} entries.")
    return [InvitationsIssued(hashes=new)]


def _enter(command: Enter, state: Tournament) -> list[TournamentEvent]:
    entry, at = command.entry, command.at
    earlier = state.entries.get(entry.fighter)
    number = _invitation_of(command, state) if state.terms.invited else None
    # A repeat is told that it is in, also once the deadline has passed.
    if earlier and earlier.entry == entry and not state.cancelled:
        return []
    _require_open(state, at)
    RULEBOOKS[state.terms.arena_rules].sect(entry.sect)
    displaced = [
        EntryWithdrawn(fighter=other, by="invitation", at=at)
        for other, made in state.entries.items()
        if number and made.invitation == number and other != entry.fighter
    ]
    most = most_entries(state.terms, state.rules)
    if not (earlier or displaced) and len(state.entries) >= most:
        raise Refusal("tournament_full", f"It has all its {most} entries.", 409)
    return [*displaced, EntryMade(entry=entry, invitation=number, at=at)]


def _invitation_of(command: Enter, state: Tournament) -> int | None:
    earlier = state.entries.get(command.entry.fighter)
    if command.invitation_hash is None:
        if earlier is None:
            raise Refusal("no_invitation", "This tournament needs an invitation's code.", 403)
        return earlier.invitation
    if command.invitation_hash not in state.invitations:
        raise Refusal("bad_invitation", "This is not the code of one of its invitations.", 403)
    number = state.invitations.index(command.invitation_hash) + 1
    if earlier and earlier.invitation != number:
        detail = "This fighter was entered with another invitation. Withdraw it first."
        raise Refusal("already_entered", detail, 409)
    return number


def _close(command: Close, state: Tournament) -> list[TournamentEvent]:
    at, early = command.at, command.at < state.terms.deadline
    if state.cancelled and command.by_operator:
        _require_open(state)
    if state.status != "open" or (early and not command.by_operator):
        return []
    if content_hash(command.secret.encode()) != state.opening.secret_hash:
        raise Refusal("wrong_secret", "The secret is not the one that was committed to.", 409)
    lot = lot_of(state, command.secret)
    left_out = sorted(command.banned & state.entries.keys())
    drawn = sorted(state.entries.keys() - command.banned, key=lambda f: derive_id(lot, f))
    field = [state.entries[fighter].entry for fighter in drawn]
    return [
        *(EntryWithdrawn(fighter=fighter, by="ban", at=at) for fighter in left_out),
        EntriesClosed(secret=command.secret, at=at, early=early, field=field),
    ]


def _require_open(state: Tournament, at: datetime | None = None) -> None:
    if state.cancelled:
        raise Refusal("tournament_cancelled", "The tournament has been cancelled.", 409)
    if state.closed or (at and at >= state.terms.deadline):
        closed_at = state.closed.at if state.closed and state.closed.early else state.terms.deadline
        detail = f"Entries closed at {closed_at.astimezone(UTC):%Y-%m-%d %H:%M:%S} UTC."
        raise Refusal("entries_closed", detail, 409)
