"""Which of many matches are reviewed, so that the work does not grow with them."""

import msgspec

from wulin_arena.distinct import game_key
from wulin_schemas.combat import Recording, Setup, Side

MOST_OF_EACH = 50


class Game(msgspec.Struct, frozen=True):
    """A match of the fighter under review, which was on `side`. `match` is its id in the log."""

    side: Side
    setup: Setup
    recording: Recording
    opponent: str | None = None
    match: str | None = None


class Sample(msgspec.Struct, frozen=True):
    """Distinct lost games and distinct won ones, each by its `game_key`. Draws are left out.

    It keeps the lowest keys. They are hashes, so no opponent, map or seed is favoured.
    """

    lost: dict[int, Game] = {}
    won: dict[int, Game] = {}

    @classmethod
    def of(cls, game: Game) -> "Sample":
        if game.recording.winner is None:
            return cls()
        only = {game_key(game.recording): game}
        return cls(won=only) if game.recording.winner == game.side else cls(lost=only)

    @property
    def to_review(self) -> list[Game]:
        """Wins are reviewed only to compare losses with."""
        return [*self.lost.values(), *self.won.values()] if self.lost else []

    def __add__(self, later: "Sample") -> "Sample":
        return Sample(_lowest(self.lost, later.lost), _lowest(self.won, later.won))


def _lowest(earlier: dict[int, Game], later: dict[int, Game]) -> dict[int, Game]:
    if not later:
        return earlier
    both = later | earlier
    return {key: both[key] for key in sorted(both)[:MOST_OF_EACH]}
