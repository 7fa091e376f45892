"""Matches that were asked for and never played: whose they are, and whether they were passed over.

A match that waits is a backlog. It is a gap once a match that was asked for after it has been
played for more than an hour. So a server that was slow, or stopped for a day, shows no gap.
"""

from collections import deque
from collections.abc import Iterable
from datetime import datetime

from wulin_audit.report import MAX_LISTED, Report, Unplayed
from wulin_schemas.match import MatchScheduled

GAP_AFTER_MINUTES = 60


class OmissionCheck:
    def __init__(self) -> None:
        self._minute = 0
        # For each recent minute: the position of the last-asked match that was played by then.
        self._played: deque[tuple[int, int]] = deque()
        self._gaps_before = 0

    def pass_time(self, time: datetime) -> None:
        self._minute = max(self._minute, int(time.timestamp()) // 60)
        while self._played and self._played[0][0] < self._minute - GAP_AFTER_MINUTES:
            self._gaps_before = max(self._gaps_before, self._played.popleft()[1])

    def match_played(self, asked_at: int) -> None:
        if self._played and self._played[-1][0] == self._minute:
            asked_at = max(asked_at, self._played.pop()[1])
        self._played.append((self._minute, asked_at))

    def is_gap(self, asked_at: int) -> bool:
        return asked_at < self._gaps_before

    def count(self, unplayed: Iterable[tuple[int, MatchScheduled]], report: Report) -> None:
        """Each match comes with the position of the record that asked for it."""
        by_fighter: dict[str, Unplayed] = {}
        for asked_at, match in unplayed:
            gap = self.is_gap(asked_at)
            sides = dict.fromkeys(side.fighter for side in (match.a, match.b) if side.fighter)
            rows = [by_fighter.setdefault(fighter, Unplayed(fighter)) for fighter in sides]
            for row in (report.unplayed, *rows):
                row.gaps += gap
                row.backlog += not gap
        worst_first = sorted(by_fighter.values(), key=lambda row: (-row.gaps, -row.backlog))
        report.unplayed_by_fighter = worst_first[:MAX_LISTED]
