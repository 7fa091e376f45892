"""Every version of the rules that pair the ladder's rounds and give its standings."""

from dataclasses import dataclass

from wulin_arena.rulebook import RULEBOOKS
from wulin_schemas.problems import Refusal
from wulin_schemas.rules import FIRST_VERSION, Versions


@dataclass(frozen=True)
class FirstRules:
    """Updates after each match, against near neighbours: `ladder.py` and `standings.py`."""

    version: str = FIRST_VERSION


@dataclass(frozen=True, kw_only=True)
class RankingRules:
    """A leg is a match from each side on one map. A set is a leg on each map."""

    version: str
    maps: tuple[str, ...]

    anchor_suffix: str
    anchor_rating: int
    """The mean rating of the house fighters whose ids end in `anchor_suffix`."""
    matches_before_rating: int
    faulty_matches_before_rest: int

    most_sets: int
    """Between any two versions."""
    house_rivals: int
    """While a rating is too unsure, it meets this many of the nearest house fighters again."""
    wanted_error: int
    wanted_close_error: int
    """For the house, the `leaders`, and a fighter whose rating is capped."""
    leaders: int
    best: int
    """This many at the top all meet each other."""
    peers: int
    peers_above_house: int
    """For a fighter so strong that the house says little about it."""
    peer_window: int
    """Peers are drawn from this many places above and below."""

    most_waiting: int
    most_waiting_each: int
    patience_s: int
    most_ratings: int
    """In one round, which must fit in a record. The rest follow in the next."""


RULES_2 = RankingRules(
    version="2",
    maps=tuple(RULEBOOKS[FIRST_VERSION].maps),
    anchor_suffix="_master",
    anchor_rating=1800,
    matches_before_rating=32,
    faulty_matches_before_rest=8,
    most_sets=4,
    house_rivals=8,
    wanted_error=45,
    wanted_close_error=24,
    leaders=32,
    best=8,
    peers=4,
    peers_above_house=12,
    peer_window=8,
    most_waiting=256,
    most_waiting_each=16,
    patience_s=900,
    most_ratings=1000,
)

LADDER_RULES = Versions[FirstRules | RankingRules]("ladder", FirstRules(), RULES_2)


def ranking_rules(version: str | None = None) -> RankingRules:
    """The rules that a planned round names, or those that the next one is planned with."""
    rules = LADDER_RULES.current if version is None else LADDER_RULES[version]
    if not isinstance(rules, RankingRules):
        raise Refusal("bad_round", f"Version {version} of the ladder's rules plans no rounds.")
    return rules
