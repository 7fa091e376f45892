"""Every tool effect against the world as it then stood, and every duel against its match."""

import sqlite3

from wulin_audit.report import Report
from wulin_audit.rule_checks.arena import MatchFacts
from wulin_audit.rule_checks.scratch import Shelf
from wulin_schemas.envelope import Record
from wulin_schemas.player import PLAYER, DuelOutcome, DuelSettled, Verdict
from wulin_schemas.problems import Refusal
from wulin_story import player
from wulin_story.audit import Editions, review
from wulin_story.state import Player


class StoryCheck:
    def __init__(self, db: sqlite3.Connection, report: Report, matches: Shelf[MatchFacts]) -> None:
        self._report = report
        self._matches = matches
        self._editions = Editions()
        self._players = Shelf[Player](db, "players", Player)

    def world_published(self, record: Record) -> None:
        if fault := self._editions.add(record):
            raise Refusal("bad_edition", f"In the world, {fault}.")

    def player_changed(self, record: Record) -> None:
        player_id, events = record.envelope.entity, PLAYER.events(record)
        state, fault = review(
            record, self._players.get(player_id) or player.initial(), self._editions
        )
        self._players.put(player_id, state)
        if fault:
            raise Refusal("not_allowed", f"The world does not allow this: {fault}.")
        self._report.checked.tool_calls += sum(isinstance(event, Verdict) for event in events)
        for event in events:
            if isinstance(event, DuelSettled):
                outcome = self._outcome(event.match, player_id)
                if event.outcome != outcome:
                    detail = (
                        f"The duel was settled as {event.outcome}; by its match it is {outcome}."
                    )
                    raise Refusal("wrong_duel", detail)

    def _outcome(self, match_id: str, player_id: str) -> DuelOutcome:
        facts = self._matches.get(match_id)
        if facts is None or facts.played is None or facts.scheduled.player != player_id:
            return "called_off"
        return "won" if facts.played.recording.winner == "a" else "lost"
