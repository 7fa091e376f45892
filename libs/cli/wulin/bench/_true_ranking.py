"""The ladder with real matches, beside a full round robin of the same fighters."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from contextlib import aclosing
from itertools import combinations, permutations, product
from typing import NamedTuple

from wulin.bench._fighters import Program
from wulin.bench._offline_ladder import OfflineLadder, won_by
from wulin_arena.maps import MAPS
from wulin_arena.ranking.fit import Total, fit, points
from wulin_sandbox.match_lists import PlannedMatch, play_in_order
from wulin_sandbox.pool import Pool
from wulin_schemas.combat import Setup, Side
from wulin_schemas.ids import derive_id
from wulin_schemas.match import MATCH, MatchScheduled

# The ladder draws its seeds from a few that the round robin does not use. No two versions meet
# twice on the same one, and copies of one program share the matches that have been played.
_LADDER_SEEDS = range(1000, 1006)


class Game(NamedTuple):
    a: str
    b: str
    map: str
    seed: int


class Games:
    """Plays each game between two named programs once."""

    def __init__(self, pool: Pool, programs: Mapping[str, Program]) -> None:
        self.programs = programs
        self._pool = pool
        self._winners: dict[Game, Side | None] = {}

    async def winners(self, games: Sequence[Game]) -> list[Side | None]:
        new = [game for game in dict.fromkeys(games) if game not in self._winners]
        async with aclosing(play_in_order(self._pool, map(self._fixture, new))) as results:
            found = [played.recording.winner async for _, played in results]
        self._winners.update(zip(new, found, strict=True))
        return [self._winners[game] for game in games]

    async def round_robin(self, names: Sequence[str], seeds: int) -> dict[str, int]:
        """Ratings from `seeds` matches of each pair on each map and side."""
        games = [
            Game(*pair, *rest)
            for pair in permutations(names, 2)
            for rest in product(MAPS, range(seeds))
        ]
        half_points = Counter[tuple[str, str]]()
        for game, winner in zip(games, await self.winners(games), strict=True):
            half_points[game.a, game.b] += (winner == "a") + (winner != "b")
            half_points[game.b, game.a] += (winner == "b") + (winner != "a")
        each = 2 * len(MAPS) * seeds
        totals = {a: [Total(b, each, half_points[a, b]) for b in names if b != a] for a in names}
        return {name: points(strength) for name, strength in fit(totals).items()}

    def _fixture(self, game: Game) -> PlannedMatch:
        a, b = self.programs[game.a], self.programs[game.b]
        setup = Setup(seed=game.seed, map=game.map, sect_a=a.sect, sect_b=b.sect)
        return PlannedMatch(setup=setup, code_a=a.code, code_b=b.code)


class PlayedLadder:
    """A fighter's code hash is the name of its program."""

    def __init__(self, games: Games, luck: int) -> None:
        self.ladder = OfflineLadder()
        self.throws_to: dict[str, str] = {}
        self.luck, self._games = luck, games
        self._met = Counter[str]()

    def enter(self, fighter: str, program: str, *, house: bool = False) -> None:
        self.ladder.enter(fighter, self._games.programs[program].sect, program, house=house)

    async def settle(self) -> dict[str, int]:
        """The board, once nothing is left to play."""
        while planned := self.ladder.plan():
            matches = planned[1]
            winners = await self._games.winners([self._game(each) for each in matches.values()])
            for (match_id, scheduled), winner in zip(matches.items(), winners, strict=True):
                self.ladder.add(MATCH, match_id, won_by(self._thrown_to(scheduled) or winner))
        return {fighter: each.rating or 0 for fighter, each in self.ladder.ratings().items()}

    def _game(self, match: MatchScheduled) -> Game:
        a, b, map_key = match.a, match.b, match.setup.map
        meeting = derive_id(self.luck, f"{a.fighter} {a.version} {b.fighter} {b.version}", map_key)
        self._met[meeting] += 1
        seed = _LADDER_SEEDS[(int(meeting, 16) + self._met[meeting]) % len(_LADDER_SEEDS)]
        return Game(a.code_hash or "", b.code_hash or "", map_key, seed)

    def _thrown_to(self, match: MatchScheduled) -> Side | None:
        a, b = match.a.fighter or "", match.b.fighter or ""
        return "a" if self.throws_to.get(b) == a else "b" if self.throws_to.get(a) == b else None


def far_apart(truth: Mapping[str, int], gap: int) -> list[tuple[str, str]]:
    """Pairs at least `gap` apart, the stronger first."""
    ordered = sorted(truth, key=lambda name: -truth[name])
    return [(a, b) for a, b in combinations(ordered, 2) if truth[a] - truth[b] >= gap]


def wrong_way_round(pairs: Iterable[tuple[str, str]], board: Mapping[str, int]) -> int:
    return sum(board[stronger] <= board[weaker] for stronger, weaker in pairs)
