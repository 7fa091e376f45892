"""Hands each record to the check that knows it, and writes down what that refuses."""

import sqlite3
from contextlib import suppress
from typing import Any

from wulin_arena.diagnose import DIAGNOSIS_RULES
from wulin_arena.ranking.rules import LADDER_RULES
from wulin_arena.rulebook import RULEBOOKS
from wulin_arena.tournament.rules import TOURNAMENT_RULES
from wulin_audit.integrity import Stretch
from wulin_audit.lines import as_record, envelope_of
from wulin_audit.report import Report
from wulin_audit.rule_checks.arena import ArenaCheck
from wulin_audit.rule_checks.scratch import Shelf
from wulin_audit.rule_checks.standings import SavedBoard, StandingsCheck
from wulin_audit.rule_checks.story import StoryCheck
from wulin_audit.rule_checks.tournaments import TournamentCheck
from wulin_schemas import catalog
from wulin_schemas.diagnosis import DIAGNOSIS
from wulin_schemas.envelope import NeedsUpgrade, Record, UnknownEvent, UnreadableEvent
from wulin_schemas.fighter import FIGHTER
from wulin_schemas.ids import content_hash
from wulin_schemas.ladder import LADDER
from wulin_schemas.match import MATCH, MatchScheduled
from wulin_schemas.player import PLAYER
from wulin_schemas.problems import Refusal
from wulin_schemas.rules import UnknownRules, Versions
from wulin_schemas.tournament import TOURNAMENT
from wulin_schemas.world import WORLD
from wulin_story.rules import STORY_RULES

# What the folds raise on data that no service would have written.
_NONSENSE = (ValueError, LookupError, TypeError, ArithmeticError, AssertionError, RecursionError)
_RULES: dict[str, Versions[Any]] = {
    MATCH.name: RULEBOOKS,
    DIAGNOSIS.name: DIAGNOSIS_RULES,
    LADDER.name: LADDER_RULES,
    PLAYER.name: STORY_RULES,
    TOURNAMENT.name: TOURNAMENT_RULES,
    WORLD.name: STORY_RULES,
}


class HistoryCheck:
    def __init__(self, db: sqlite3.Connection, report: Report, saved: SavedBoard | None) -> None:
        self.arena = ArenaCheck(db, report)
        self.code = Shelf[str](db, "code", str)
        self._report = report
        self._story = StoryCheck(db, report, self.arena.matches)
        self._tournaments = TournamentCheck(db, report, self.arena)
        self._standings = StandingsCheck(report, saved)
        self._stopped = False
        self._left_out = Shelf[bool](db, "left_out", bool)

    def take(self, stretch: Stretch) -> None:
        for code in stretch.code:
            self.code.put(content_hash(code.encode()), code)
        for position, raw in enumerate(stretch.records, stretch.first_position):
            if not self._stopped:
                self._judge(as_record(position, raw))
        if stretch.standings and not self._stopped:
            self._standings.compare_signed(*stretch.standings)

    def finish(self, size: int) -> None:
        if not self._stopped:
            self.arena.list_unplayed(self._tournaments.is_cancelled)
            self._standings.finish(size)

    def _judge(self, record: Record) -> None:
        report, position = self._report, record.sequence
        if (envelope := envelope_of(record)) is None:
            report.forged.add("not_a_record", position, "", "This message is not a record.")
            return
        entity = f"{envelope.kind}/{envelope.entity}"
        if self._report.needs_upgrade and self._left_out.get(entity):
            return
        try:
            self._check(record)
        except UnreadableEvent as error:
            self._judge_unreadable(record, entity, error)
        except NeedsUpgrade as unknown:
            self._cannot_check(record, entity, unknown, readable=isinstance(unknown, UnknownRules))
        except Refusal as refusal:
            report.forged.add(refusal.code, position, entity, str(refusal))
        except _NONSENSE as error:
            report.forged.add("unfoldable", position, entity, f"It cannot be folded: {error!r}.")
        # The server's standings trust every record, so ours must too, or one forged match
        # would also be reported as forged standings. What they cannot fold is reported above.
        with suppress(NeedsUpgrade, *_NONSENSE):
            self._standings.apply(record)

    def _judge_unreadable(self, record: Record, entity: str, error: UnreadableEvent) -> None:
        """Rules that we have would have written what we can read."""
        try:
            _RULES[record.envelope.kind].require(error.rules)
        except UnknownRules as unknown:
            self._cannot_check(record, entity, unknown, readable=False)
        else:
            detail = f"It cannot be folded: {error.__cause__!r}."
            self._report.forged.add("unfoldable", record.sequence, entity, detail)

    def _cannot_check(
        self, record: Record, entity: str, unknown: NeedsUpgrade, *, readable: bool
    ) -> None:
        """Go on with all that does not rest on this record, so that it can hide no forgery."""
        self._report.needs_upgrade = True
        detail = str(unknown)
        if isinstance(unknown, UnknownRules) and (PLAYER.holds(record) or DIAGNOSIS.holds(record)):
            self._left_out.put(entity, True)
        elif not (readable and MATCH.holds(record)):
            self._stopped = True
            detail = f"{detail.rstrip('.')}. From here on only the seals were checked."
        self._report.unconfirmed.add(unknown.code, record.sequence, entity, detail)

    def _check(self, record: Record) -> None:
        envelope, position = record.envelope, record.sequence
        self.arena.omissions.pass_time(envelope.time)
        if MATCH.holds(record):
            for fact in MATCH.events(record):
                if isinstance(fact, MatchScheduled):
                    self.arena.match_scheduled(position, envelope.entity, fact)
                else:
                    self.arena.match_played(position, envelope.entity, fact)
        elif DIAGNOSIS.holds(record):
            for diagnosed in DIAGNOSIS.events(record):
                self.arena.match_diagnosed(envelope.entity, diagnosed)
        elif FIGHTER.holds(record):
            for change in FIGHTER.events(record):
                self.arena.fighter_changed(envelope.entity, change)
        elif LADDER.holds(record):
            for step in LADDER.events(record):
                self.arena.ladder_changed(position, step)
                self._standings.check_round(step)
        elif TOURNAMENT.holds(record):
            self._tournaments.tournament_changed(record)
        elif WORLD.holds(record):
            self._story.world_published(record)
        elif PLAYER.holds(record):
            self._story.player_changed(record)
        elif kind := catalog.kinds().get(envelope.kind):
            kind.events(record)
        else:
            raise UnknownEvent(
                f"{envelope.kind}/{envelope.events[0].type}", envelope.events[0].version
            )
