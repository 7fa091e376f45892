"""Each record of a tournament, against what its own rules give from the records before it."""

import sqlite3
from collections.abc import Sequence
from datetime import datetime, timedelta
from functools import reduce
from itertools import zip_longest

from wulin_arena.rulebook import RULEBOOKS
from wulin_arena.tournament import entity, rounds
from wulin_arena.tournament.state import Tournament, evolve
from wulin_audit.report import Report
from wulin_audit.rule_checks.arena import ArenaCheck
from wulin_audit.rule_checks.scratch import Shelf
from wulin_schemas.envelope import Record
from wulin_schemas.match import Entrant
from wulin_schemas.problems import Refusal
from wulin_schemas.tournament import (
    TOURNAMENT,
    EntriesClosed,
    EntryMade,
    EntryWithdrawn,
    InvitationsIssued,
    KnockoutSeeded,
    MatchOutcome,
    TournamentCancelled,
    TournamentEvent,
    TournamentFinished,
    TournamentOpened,
    TournamentRoundPaired,
    TournamentRoundPlayed,
)

# Between the time that a decision names and the time of its record.
_LEEWAY = timedelta(minutes=1)

_WRONG_STANDINGS = "wrong_standings", "The results give other standings."
_OTHER_DECISION = "bad_tournament", "The tournament's rules give another record here, or none."
_FINDINGS: dict[type, tuple[str, str]] = {
    EntriesClosed: ("wrong_draw", "The deadline, the secret and the entries give another close."),
    TournamentRoundPaired: ("wrong_pairings", "The results so far give other pairings."),
    TournamentRoundPlayed: ("wrong_results", "The round's matches ended otherwise."),
    KnockoutSeeded: _WRONG_STANDINGS,
    TournamentFinished: _WRONG_STANDINGS,
}


class TournamentCheck:
    def __init__(self, db: sqlite3.Connection, report: Report, arena: ArenaCheck) -> None:
        self._states = Shelf[Tournament](db, "tournaments", Tournament)
        self._report = report
        self._arena = arena

    def tournament_changed(self, record: Record) -> None:
        tournament, events = record.envelope.entity, TOURNAMENT.events(record)
        state = self._states.get(tournament) or Tournament()
        # What follows is judged from the record as it stands, so that one forgery is named once.
        after = reduce(evolve, events, state)
        self._states.put(tournament, after)
        RULEBOOKS.require(after.terms.arena_rules)
        if isinstance(events[-1], TournamentRoundPaired):
            self._arena.expect(record.sequence, rounds.matches_of(tournament, after))
            self._report.checked.tournament_rounds += 1
        self._report.checked.tournaments_finished += isinstance(events[-1], TournamentFinished)
        for event in events:
            self._check_facts(event, record.envelope.time, after)
        due = entity.decide(self._command(tournament, events, state), state)
        for recorded, right in zip_longest(events, due):
            if recorded != right:
                raise Refusal(*_FINDINGS.get(type(recorded or right), _OTHER_DECISION))

    def is_cancelled(self, tournament: str) -> bool:
        return (self._states.get(tournament) or Tournament()).status == "cancelled"

    def _check_facts(self, event: TournamentEvent, time: datetime, state: Tournament) -> None:
        """What the entity takes on trust: the time, and what it is told of a fighter."""
        deadline = state.terms.deadline
        if isinstance(event, EntryMade):
            entry = event.entry
            entrant = Entrant(
                fighter=entry.fighter, version=entry.version, code_hash=entry.code_hash
            )
            self._arena.check_entrant(entrant, entry.sect)
        match event:
            case EntryWithdrawn(by="ban"):
                if not self._arena.was_ever_banned(event.fighter):
                    raise Refusal("not_banned", f"{event.fighter} was left out, and never banned.")
            case EntryMade() | EntryWithdrawn() if max(event.at, time - _LEEWAY) >= deadline:
                raise Refusal("late_entry", "An entry was made or taken out after the deadline.")
            case EntriesClosed(early=False) if time + _LEEWAY < deadline:
                raise Refusal("closed_early", "It closed before its deadline, and does not say so.")

    def _command(
        self, tournament: str, events: Sequence[TournamentEvent], state: Tournament
    ) -> entity.Command:
        """The one that would have led to these events."""
        match events:
            case [TournamentOpened() as opened, InvitationsIssued(hashes=hashes)]:
                return entity.Open(opened, hashes)
            case [TournamentOpened() as opened]:
                return entity.Open(opened)
            case [InvitationsIssued(hashes=hashes)]:
                return entity.Invite(hashes)
            case [*_, EntryMade(entry=entry, at=at, invitation=number)]:
                hashes_by_number = dict(enumerate(state.invitations, 1))
                return entity.Enter(entry, at, hashes_by_number.get(number or 0, ""))
            case [EntryWithdrawn(fighter=fighter, at=at, by=by)]:
                return entity.Withdraw(fighter, at, by_operator=by == "operator")
            case [*before, EntriesClosed(secret=secret, at=at, early=early)]:
                banned = frozenset(e.fighter for e in before if isinstance(e, EntryWithdrawn))
                return entity.Close(secret, at, banned, by_operator=early)
            case [TournamentCancelled(reason=reason)]:
                return entity.Cancel(reason)
        if state.status != "playing":
            raise Refusal(*_OTHER_DECISION)
        outcomes = {match: self._outcome(match) for match in rounds.matches_of(tournament, state)}
        return entity.Proceed(state.round, rounds.after_round(tournament, state, outcomes))

    def _outcome(self, match: str) -> MatchOutcome:
        facts = self._arena.matches.get(match)
        if facts is None or facts.played is None:
            raise Refusal("round_not_played", f"The round ended before match {match} was played.")
        return rounds.outcome_of(facts.played.recording)
