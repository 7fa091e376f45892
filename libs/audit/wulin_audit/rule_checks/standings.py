"""What the server says the pairings and the standings are, against what the matches make them."""

import msgspec

from wulin_arena.ranking.board import Board
from wulin_arena.ranking.rules import LADDER_RULES
from wulin_audit.report import Report
from wulin_audit.rule_checks.first_rounds import RecentStandings
from wulin_audit.rule_checks.rounds import RoundCheck
from wulin_audit.statements import Checkpoint, standing_row, standings_rules, standings_text
from wulin_schemas.envelope import Record
from wulin_schemas.fighter import FIGHTER
from wulin_schemas.ladder import LADDER, LadderEvent, RoundOpened, RoundPlanned
from wulin_schemas.match import MATCH, MatchScheduled
from wulin_schemas.problems import Refusal
from wulin_schemas.rules import FIRST_VERSION, UnknownRules
from wulin_schemas.views import FighterView

_BOARD = "leaderboard"


class SavedBoard(msgspec.Struct, frozen=True):
    """A page of the public leaderboard, as anyone can save it."""

    fighters: list[FighterView]
    rules: str = FIRST_VERSION


class StandingsCheck:
    def __init__(self, report: Report, saved: SavedBoard | None) -> None:
        self._report = report
        self._board = Board()
        self._board.standings.fighters = self._recent = RecentStandings()
        self._rounds = RoundCheck()
        self._sought = saved if saved and saved.fighters and self._knows(saved.rules, 0) else None

    def check_round(self, event: LadderEvent) -> None:
        """Call it before `apply` for the event's record."""
        if isinstance(event, RoundPlanned):
            self._rounds.check(event)
        elif isinstance(event, RoundOpened) and not self._recent.explain(event):
            raise Refusal("wrong_pairings", "The standings before this round give other pairings.")

    def apply(self, record: Record) -> None:
        for kind in (MATCH, FIGHTER, LADDER):
            if kind.holds(record):
                for event in kind.events(record):
                    if not isinstance(event, MatchScheduled):
                        self._rounds.note(record.envelope.entity, event)
                self._board.apply(record)
                if self._sought and self._stands_now(self._sought):
                    self._report.checked.standings += 1
                    self._sought = None

    def compare_signed(self, at: Checkpoint, signed_text: str) -> None:
        """During an upgrade, a replica of the earlier release may sign by its own version."""
        if self._knows(rules := standings_rules(signed_text), at.size):
            self._report.checked.standings += 1
            if signed_text != standings_text(at, self._board.fighters(rules), rules):
                detail = "The leaderboard that the server signed does not follow from the matches."
                self._report.forged.add("wrong_standings", at.size, _BOARD, detail)

    def finish(self, size: int) -> None:
        if self._sought:
            detail = "At no point in this export do the matches give the saved leaderboard."
            self._report.forged.add("wrong_standings", size, _BOARD, detail)

    def _knows(self, rules: str, position: int) -> bool:
        try:
            LADDER_RULES.require(rules)
        except UnknownRules as unknown:
            self._report.needs_upgrade = True
            self._report.unconfirmed.add(unknown.code, position, _BOARD, str(unknown))
            return False
        return True

    def _stands_now(self, saved: SavedBoard) -> bool:
        page, fighters = saved.fighters, self._recent
        if not all(row.id in fighters and fighters[row.id].matches == row.matches for row in page):
            return False
        board = {view.place: standing_row(view) for view in self._board.fighters(saved.rules)}
        return all(board.get(row.place) == standing_row(row) for row in page)
