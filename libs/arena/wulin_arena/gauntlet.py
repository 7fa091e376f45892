"""Adding a gauntlet's matches up, by opponent and by map."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cached_property

from wulin_arena.comparison import Group, groups_of, percent
from wulin_arena.distinct import game_key, wilson_interval
from wulin_schemas.combat import Recording, Setup, Side
from wulin_schemas.conduct import Conduct, Transcript
from wulin_schemas.gauntlet import Example, Score


@dataclass(frozen=True, kw_only=True)
class GauntletMatch:
    """`side`, `conduct` and `transcript` are the draft's, or the baseline's in its matches."""

    opponent: str
    side: Side
    setup: Setup
    recording: Recording
    conduct: Conduct
    transcript: Transcript
    opponent_conduct: Conduct

    @property
    def score(self) -> float:
        return {self.side: 1.0, None: 0.5}.get(self.recording.winner, 0.0)

    @property
    def example(self) -> Example:
        setup = self.setup
        return Example(opponent=self.opponent, map=setup.map, side=self.side, seed=setup.seed)

    @cached_property
    def game(self) -> int:
        """Equal for two matches if one repeats the other, even against a copy of the opponent."""
        setup = self.setup
        return hash((setup.map, setup.sect_a, setup.sect_b, self.side, game_key(self.recording)))


class _Results:
    def __init__(self) -> None:
        self._scores: Counter[float] = Counter()
        self._games: set[int] = set()

    def add(self, score: float, game: int) -> None:
        self._scores[score] += 1
        self._games.add(game)

    def total(self) -> Score:
        matches, wins, draws = self._scores.total(), self._scores[1], self._scores[0.5]
        share = (wins + draws / 2) / matches
        low, high = wilson_interval(share, len(self._games))
        return Score(
            matches=matches,
            distinct=len(self._games),
            wins=wins,
            losses=matches - wins - draws,
            draws=draws,
            score=percent(share),
            low=percent(low),
            high=percent(high),
        )


class Scoreboard:
    """One fighter's scores."""

    def __init__(self) -> None:
        self._results: defaultdict[Group, _Results] = defaultdict(_Results)

    def add(self, match: GauntletMatch) -> None:
        for group in groups_of(match.opponent, match.setup.map):
            self._results[group].add(match.score, match.game)

    def score(self, group: Group) -> Score:
        return self._results[group].total()
