"""Fighters, ladder rounds, matches and diagnoses. Each method refuses what cannot have happened."""

import sqlite3
from collections.abc import Callable, Iterator

import msgspec
from msgspec.structs import replace

from wulin_arena import fighter, ladder
from wulin_arena.diagnose import DIAGNOSIS_RULES, diagnose
from wulin_arena.match import seed_of
from wulin_arena.ranking import rounds
from wulin_audit.report import Report
from wulin_audit.rule_checks.omissions import OmissionCheck
from wulin_audit.rule_checks.scratch import Shelf
from wulin_schemas.diagnosis import MatchDiagnosed
from wulin_schemas.fighter import CodeSubmitted, FighterBanned, FighterEvent, FighterRegistered
from wulin_schemas.ids import content_hash
from wulin_schemas.ladder import LadderEvent, RoundOpened, RoundPlanned
from wulin_schemas.match import Entrant, MatchPlayed, MatchScheduled
from wulin_schemas.problems import Refusal
from wulin_schemas.report import Reports


class MatchFacts(msgspec.Struct, frozen=True, omit_defaults=True):
    position: int
    """Of its latest record."""
    scheduled: MatchScheduled
    only_paired: bool = False
    """A round names it, and it has no record of its own yet."""
    played: MatchPlayed | None = None
    reports_hash: str | None = None
    diagnosis_rules: str | None = None
    """The version that gives `reports_hash`."""


class ArenaCheck:
    def __init__(self, db: sqlite3.Connection, report: Report) -> None:
        self.matches = Shelf[MatchFacts](db, "matches", MatchFacts)
        self.omissions = OmissionCheck()
        self._report = report
        self._fighters = Shelf[fighter.Fighter](db, "fighters", fighter.Fighter)
        self._versions = Shelf[tuple[str, str]](db, "versions", tuple[str, str])
        self._ever_banned = Shelf[bool](db, "ever_banned", bool)
        self._ladder = ladder.initial()
        # A match is most likely diagnosed as the last one was, and then need not be folded twice.
        self._diagnosis_rules = DIAGNOSIS_RULES.current

    def fighter_changed(self, fighter_id: str, event: FighterEvent) -> None:
        state = self._fighters.get(fighter_id) or fighter.initial()
        if state.registered == isinstance(event, FighterRegistered):
            raise Refusal("bad_fighter", "A fighter is registered once, before all else.")
        if isinstance(event, CodeSubmitted):
            if event.code_version != state.version + 1:
                raise Refusal("bad_fighter", f"Version {event.code_version} is not the next one.")
            self._versions.put(f"{fighter_id}/{event.code_version}", (event.code_hash, state.sect))
        elif isinstance(event, FighterBanned):
            self._ever_banned.put(fighter_id, True)
        self._fighters.put(fighter_id, fighter.evolve(state, event))

    def was_ever_banned(self, fighter_id: str) -> bool:
        return bool(self._ever_banned.get(fighter_id))

    def ladder_changed(self, position: int, event: LadderEvent) -> None:
        previous, self._ladder = self._ladder.round, ladder.evolve(self._ladder, event)
        self._report.checked.ladder_rounds += isinstance(event, RoundPlanned | RoundOpened)
        if isinstance(event, RoundPlanned):
            self.expect(position, rounds.matches_of(event))
        elif isinstance(event, RoundOpened):
            self.expect(position, ladder.matches_of(event))
            if event.round != previous + 1:
                raise Refusal("bad_round", f"Round {event.round} follows round {previous}.")

    def match_scheduled(self, position: int, match_id: str, event: MatchScheduled) -> None:
        known = self.matches.get(match_id)
        if known and not known.only_paired:
            raise Refusal("scheduled_twice", "The match had been scheduled already.")
        self.matches.put(match_id, MatchFacts(position, event))
        if event.setup.seed != seed_of(match_id):
            raise Refusal("chosen_seed", "The seed is not the one that the match's id gives.")
        paired = known.scheduled if known else None
        if paired != (event if event.purpose == "ladder" or event.tournament else None):
            raise Refusal("not_paired", "The match is not as a round paired it.")
        self.check_entrant(event.a, event.setup.sect_a)
        self.check_entrant(event.b, event.setup.sect_b)

    def match_played(self, position: int, match_id: str, event: MatchPlayed) -> None:
        known = self.matches.get(match_id)
        if known is None or known.only_paired or known.scheduled.purpose != event.purpose:
            raise Refusal("not_scheduled", f"No such {event.purpose} match had been scheduled.")
        if known.played:
            raise Refusal("played_twice", "The match had been played already.")
        self.omissions.match_played(known.position)
        facts = replace(known, position=position, played=event)
        try:
            rules = self._diagnosis_rules
            reports = diagnose(known.scheduled.setup, event.recording, rules)
            facts = replace(facts, reports_hash=_hash(reports), diagnosis_rules=rules.version)
        finally:
            self.matches.put(match_id, facts)
        self._report.checked.matches += 1
        if known.scheduled.rules not in (None, event.recording.rules):
            raise Refusal("wrong_rules", "It was played by other rules than it was scheduled with.")
        scripts = (event.recording.a, event.recording.b)
        if [script.forfeit for script in scripts] != [side.forfeit for side in event.conduct]:
            raise Refusal(
                "recording_mismatch", "The recording and the conduct differ on a forfeit."
            )

    def match_diagnosed(self, match_id: str, event: MatchDiagnosed) -> None:
        known = self.matches.get(match_id)
        if known is None or known.played is None:
            raise Refusal("not_played", "A match that had not been played was diagnosed.")
        # A match that did not fold has been reported, and has nothing to compare with.
        if expected := known.reports_hash:
            rules = self._diagnosis_rules = DIAGNOSIS_RULES[event.rules]
            if known.diagnosis_rules != rules.version:
                expected = _hash(diagnose(known.scheduled.setup, known.played.recording, rules))
            self._report.checked.diagnoses += 1
            if expected != _hash(event.reports):
                raise Refusal("wrong_diagnosis", "The match folds to another diagnosis.")

    def list_unplayed(self, is_cancelled: Callable[[str], bool] = lambda _: False) -> None:
        """`is_cancelled` is asked about a tournament."""
        self.omissions.count(self._list_each_unplayed(is_cancelled), self._report)

    def _list_each_unplayed(
        self, is_cancelled: Callable[[str], bool]
    ) -> Iterator[tuple[int, MatchScheduled]]:
        for match_id, facts in self.matches.items():
            if facts.played is None:
                match, how = facts.scheduled, "paired" if facts.only_paired else "scheduled"
                sort = "tournament" if match.tournament else match.purpose
                detail = f"This {sort} match was {how}, and not played."
                if match.tournament and is_cancelled(match.tournament):
                    detail += " The tournament was cancelled."
                else:
                    detail += " It was passed over." * self.omissions.is_gap(facts.position)
                    yield facts.position, match
                self._report.never_played.add(how, facts.position, f"match/{match_id}", detail)

    def expect(self, position: int, paired: dict[str, MatchScheduled]) -> None:
        for match_id, scheduled in paired.items():
            if self.matches.get(match_id) is None:
                self.matches.put(match_id, MatchFacts(position, scheduled, only_paired=True))

    def check_entrant(self, entrant: Entrant, sect: str) -> None:
        if entrant.fighter is None:
            return
        if self._versions.get(f"{entrant.fighter}/{entrant.version}") != (entrant.code_hash, sect):
            detail = (
                f"Version {entrant.version} of {entrant.fighter} has other code or another sect."
            )
            raise Refusal("wrong_entrant", detail)


def _hash(reports: Reports) -> str:
    return content_hash(msgspec.json.encode(reports, order="sorted"))
