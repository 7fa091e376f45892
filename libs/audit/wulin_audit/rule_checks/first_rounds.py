"""Whether a round under version 1 of the ladder's rules was paired by those rules.

Such a round does not say which standings it was paired from, and the server broke ties between
equally near neighbours as its database happened to. So a round passes if any standings since the
round before it give its pairings, with any choice among such ties.
"""

from bisect import bisect_left, bisect_right
from collections import deque
from collections.abc import Mapping, Sequence

from wulin_arena.ladder import MATCHES_PER_ROUND, NEIGHBOURS, draw
from wulin_arena.standings import Standing
from wulin_schemas.ladder import RoundOpened

# Far more changes than can come between reading the standings and appending the round.
_MOST_CHANGES_BACK = 8192


class RecentStandings(dict[str, Standing]):
    """Standings by id that remember what each change replaced, back to the last round."""

    def __init__(self) -> None:
        self._replaced = deque[tuple[str, Standing | None]](maxlen=_MOST_CHANGES_BACK)

    def __setitem__(self, fighter: str, standing: Standing) -> None:
        self._replaced.append((fighter, self.get(fighter)))
        super().__setitem__(fighter, standing)

    def explain(self, opened: RoundOpened) -> bool:
        """Call it once for each round, in order."""
        standings = dict(self)
        while not (found := _follows(opened, standings)) and self._replaced:
            fighter, earlier = self._replaced.pop()
            standings[fighter] = earlier or Standing(id=fighter)
        self._replaced.clear()
        return found


def _follows(opened: RoundOpened, standings: Mapping[str, Standing]) -> bool:
    named = [contender for pairing in opened.pairings for contender in pairing]
    active = {s.id: s for s in standings.values() if s.status in ("placing", "settled")}
    if not 0 < len(opened.pairings) <= MATCHES_PER_ROUND or not all(
        each.fighter in active and active[each.fighter].contender == each for each in named
    ):
        return False
    by_strength = sorted(active.values(), key=_mu)
    placing = sorted(
        (s for s in by_strength if s.status == "placing"), key=lambda s: (s.placed, s.id)
    )
    due, busy = deque((a.fighter, b.fighter) for a, b in opened.pairings), set[str]()
    for candidate in placing[: 2 * MATCHES_PER_ROUND]:
        if candidate.id in busy or len(busy) == 2 * MATCHES_PER_ROUND:
            continue
        opponent = due.popleft()[1] if due and due[0][0] == candidate.id else None
        lot = f"{opened.round} {opened.salt}{candidate.id}"
        if not _can_draw(opponent, _neighbours(candidate, by_strength), busy, lot):
            return False
        busy |= {candidate.id, opponent} if opponent else set()
    return not due


def _neighbours(own: Standing, by_strength: Sequence[Standing]) -> tuple[list[str], list[str]]:
    """Those that are among the nearest for certain, and those that tie for the last places."""

    def distance(other: Standing) -> int:
        return abs(_mu(other) - _mu(own))

    place = bisect_left(by_strength, _mu(own), key=_mu)
    around = by_strength[max(place - NEIGHBOURS, 0) : place + NEIGHBOURS + 1]
    reach = max(sorted(distance(s) for s in around if s is not own)[:NEIGHBOURS], default=0)
    first = bisect_left(by_strength, _mu(own) - reach, key=_mu)
    last = bisect_right(by_strength, _mu(own) + reach, key=_mu)
    near = sorted((distance(s), s.id) for s in by_strength[first:last] if s is not own)
    return [id for far, id in near if far < reach], [id for far, id in near if far == reach]


def _can_draw(
    opponent: str | None, neighbours: tuple[list[str], list[str]], busy: set[str], lot: str
) -> bool:
    """Whether some choice among the tied gives this opponent, or leaves nobody free for None."""
    certain, tied = neighbours
    places = min(NEIGHBOURS - len(certain), len(tied))
    free, free_tied = ([f for f in each if f not in busy] for each in neighbours)
    fewest = max(places - (len(tied) - len(free_tied)), 0)
    if opponent is None:
        return not free and not fewest
    for taken in range(max(fewest, not free), min(places, len(free_tied)) + 1):
        drawn = draw(range(len(free) + taken), lot)
        among_tied = drawn - len(free)
        could_be = (
            [free[drawn]]
            if among_tied < 0
            else free_tied[among_tied : len(free_tied) - taken + among_tied + 1]
        )
        if opponent in could_be:
            return True
    return False


def _mu(standing: Standing) -> int:
    return standing.skill.mu
