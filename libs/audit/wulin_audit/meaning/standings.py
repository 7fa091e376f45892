"""What the server says the standings are, against what the matches make them."""

import msgspec

from wulin_arena.standings import Standings
from wulin_audit.report import Report
from wulin_audit.statements import Checkpoint, standing_row, standings_text
from wulin_schemas.envelope import Record
from wulin_schemas.fighter import FIGHTER
from wulin_schemas.match import MATCH
from wulin_schemas.views import FighterView

_BOARD = "leaderboard"


class SavedBoard(msgspec.Struct, frozen=True):
    """A page of the public leaderboard, as anyone can save it."""

    fighters: list[FighterView]


class StandingsCheck:
    def __init__(self, report: Report, saved: SavedBoard | None) -> None:
        self._report = report
        self._standings = Standings()
        self._sought = saved.fighters if saved else None

    def apply(self, record: Record) -> None:
        if FIGHTER.holds(record) or MATCH.holds(record):
            self._standings.apply(record)
            if self._sought and self._stands_now(self._sought):
                self._report.checked.standings += 1
                self._sought = None

    def compare_signed(self, at: Checkpoint, signed_text: str) -> None:
        self._report.checked.standings += 1
        if signed_text != standings_text(at, self._standings.board()):
            detail = "The leaderboard that the server signed does not follow from the matches."
            self._report.forged.add("wrong_standings", at.size, _BOARD, detail)

    def finish(self, size: int) -> None:
        if self._sought:
            detail = "At no point in this export do the matches give the saved leaderboard."
            self._report.forged.add("wrong_standings", size, _BOARD, detail)

    def _stands_now(self, page: list[FighterView]) -> bool:
        fighters = self._standings.fighters
        if not all(row.id in fighters and fighters[row.id].matches == row.matches for row in page):
            return False
        board = {view.place: standing_row(view) for view in self._standings.board()}
        return all(board.get(row.place) == standing_row(row) for row in page)
