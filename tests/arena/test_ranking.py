"""The ladder's rules, with results drawn from known strengths."""

import random
from collections import Counter
from datetime import UTC, datetime
from itertools import combinations
from statistics import mean

import pytest
from msgspec.structs import replace

from wulin.bench._offline_ladder import OfflineLadder, won_by
from wulin_arena.ranking import rounds
from wulin_arena.ranking.board import move_between
from wulin_arena.ranking.results import Results
from wulin_arena.ranking.rules import ranking_rules
from wulin_names import LANGUAGES
from wulin_names.ratings import tell_move
from wulin_schemas.conduct import Conduct
from wulin_schemas.fighter import FIGHTER, FighterBanned
from wulin_schemas.ladder import Rating
from wulin_schemas.match import MATCH, MatchPlayed, MatchScheduled

RULES = ranking_rules()
TIERS = {"novice": 1200, "adept": 1500, "master": 1800, "elder": 2100}
HOUSE = {f"{sect}_{tier}": rating for tier, rating in TIERS.items() for sect in "ab"}


class Field(OfflineLadder):
    def __init__(self, **strengths):
        super().__init__()
        self.strengths, self.throws_to, self.broken = {}, {}, set()
        self.scheduled, self._draw = [], random.Random(1)
        self.join(**HOUSE, **strengths)

    def join(self, **strengths):
        self.strengths |= strengths
        for name in strengths:
            self.enter(name, "sect", name, house=name in HOUSE)

    def play(self, _, match):
        a, b = match.a.fighter, match.b.fighter
        conduct = tuple(Conduct(forfeit="memory" if f in self.broken else None) for f in (a, b))
        chance = 1 / (1 + 10 ** ((self.strengths[b] - self.strengths[a]) / 400))
        if a in self.broken or self.throws_to.get(a) == b:
            chance = 0
        if b in self.broken or self.throws_to.get(b) == a:
            chance = 1
        return won_by("a" if self._draw.random() < chance else "b", conduct)

    def settle(self):
        facts = self.until_rest(self.play)
        self.scheduled += [event for _, _, event in facts if isinstance(event, MatchScheduled)]
        return {fighter: rating.rating for fighter, rating in self.ratings().items()}

    def met(self, one, other):
        return [m for m in self.scheduled if {m.a.fighter, m.b.fighter} == {one, other}]


def test_it_rests_in_the_true_order_with_the_masters_as_its_anchor():
    field = Field(weak=1000, middling=1650, strong=2300)
    board, truth = field.settle(), field.strengths
    assert mean([board["a_master"], board["b_master"]]) == pytest.approx(RULES.anchor_rating, abs=1)
    for one, other in combinations(sorted(truth, key=truth.get), 2):
        assert truth[one] == truth[other] or board[one] < board[other]
    for rating in field.ratings().values():
        assert rating.status == "settled"
        assert rating.low < rating.rating < rating.high


def test_every_pair_that_meets_has_had_every_map_from_both_sides_equally():
    field = Field(one=1600, other=1700)
    field.settle()
    for pair in combinations(field.strengths, 2):
        cells = Counter((match.a.fighter, match.setup.map) for match in field.met(*pair))
        assert len(cells) == 2 * len(RULES.maps)
        assert len(set(cells.values())) == 1


def test_the_order_of_results_changes_no_rating():
    field = Field(one=1600, other=1700)
    facts = list(field.until_rest(field.play))
    results = [fact for fact in facts if isinstance(fact[2], MatchPlayed)]
    again = Field(one=1600, other=1700)
    for fact in facts:
        if not isinstance(fact[2], MatchPlayed):
            again.add(*fact)
    for fact in random.Random(1).sample(results, len(results)):
        again.add(*fact)
    for entry in again.results.entries.values():
        entry.published = None
    again.plan()
    assert again.ratings() == field.ratings()


def test_nobody_but_the_house_moves_the_house():
    field = Field()
    before = field.settle()
    field.join(champion=3000, idler=0)
    after = field.settle()
    assert {house: after[house] for house in HOUSE} == before


def test_resubmitting_lifts_nobody_else():
    field = Field(bystander=1750, restless=1800)
    before = field.settle()["bystander"]
    for _ in range(7):
        field.submit("restless", "the same, with another comment")
        assert field.settle()["bystander"] == pytest.approx(before, abs=60)


@pytest.mark.parametrize("strength", [300, 1400])
def test_a_ring_gives_no_more_than_the_house_allows(strength):
    field = Field(lifted=strength)
    field.settle()
    alone = field.ratings()["lifted"]
    feeders = {f"feeder{number}": strength + 100 for number in range(20)}
    field.throws_to = dict.fromkeys(feeders, "lifted")
    field.join(**feeders)
    assert field.settle()["lifted"] <= alone.high
    assert field.ratings()["lifted"].capped
    assert sum(bool(field.met("lifted", feeder)) for feeder in feeders) >= 3


def test_in_a_large_field_opponents_are_sampled_and_the_best_all_meet():
    field = Field(**{f"f{number}": 1000 + 25 * number for number in range(50)})
    board = field.settle()
    others = sorted(set(board) - set(HOUSE), key=lambda fighter: -board[fighter])
    met = {frozenset([match.a.fighter, match.b.fighter]) for match in field.scheduled}
    assert all(frozenset(pair) in met for pair in combinations(others[: RULES.best], 2))
    assert sum(frozenset(pair) in met for pair in combinations(others, 2)) < 50 * 49 / 2 / 4


def test_those_who_sweep_the_house_are_ordered_by_their_matches_with_each_other():
    board = Field(third=3000, first=3800, second=3400).settle()
    assert board["first"] > board["second"] > board["third"] > board["a_elder"]


def test_a_fighter_that_only_forfeits_is_not_rated_until_it_has_new_code():
    field = Field(broken=1500, sound=1500)
    field.broken = {"broken"}
    assert field.settle()["broken"] is None
    assert field.ratings()["broken"].status == "resting"
    assert field.ratings()["broken"].played <= RULES.most_waiting_each
    assert field.met("broken", "sound") == []

    field.broken = set()
    field.submit("broken", "mended")
    assert field.settle()["broken"] == pytest.approx(1500, abs=100)


def test_the_results_of_a_banned_fighter_stop_counting():
    field = Field(honest=1500, rude=1500)
    field.settle()
    field.add(FIGHTER, "rude", FighterBanned(reason=""))
    field.settle()
    honest = field.ratings()["honest"]
    assert honest.played - honest.counted == len(field.met("honest", "rude")) > 0


def test_matches_that_wait_hold_up_only_their_own_fighter_and_not_for_ever():
    field = Field()
    field.settle()
    field.join(slow=1500)
    _, stuck = field.plan()
    assert len(stuck) == RULES.most_waiting_each
    field.submit("slow", "new code does not buy more room")
    field.join(newcomer=1500)
    assert field.settle()["newcomer"] is not None
    assert field.ratings()["slow"].played == 0

    later = rounds.propose(field.results, RULES.patience_s, RULES).round
    assert "slow" in {contender.fighter for contender in later.plan.contenders}


def test_a_result_of_code_that_has_been_replaced_does_not_count():
    field = Field()
    field.settle()
    field.join(me=1500)
    _, matches = field.plan()
    field.submit("me", "newer")
    for match_id, scheduled in matches.items():
        field.add(MATCH, match_id, field.play(match_id, scheduled))
    assert field.results.entries["me"].played == 0


def test_a_round_is_bounded_and_an_empty_ladder_has_none():
    assert rounds.propose(Results(), 0, RULES).round is None
    field = Field(**{f"f{number}": 1500 for number in range(RULES.most_ratings + 1)})
    (_, _, planned), matches = field.plan()
    assert (len(matches), len(planned.plan.ratings)) == (RULES.most_waiting, RULES.most_ratings)


RATED = Rating(
    fighter="me", version=1, status="settled", rating=1500, played=90, won=40, counted=90
)


@pytest.mark.parametrize(
    ("new", "cause", "told"),
    [
        ({"rating": 1510, "played": 98, "counted": 98, "won": 42}, "results", "rose"),
        ({"rating": 1490, "played": 98, "counted": 98, "won": 47}, "results", "winning 7 of 8"),
        ({"rating": 1490, "played": 98, "counted": 98, "won": 48}, "opponents_moved", "opponents"),
        ({"rating": 1490, "counted": 82}, "opponent_left", "no longer count"),
        ({"rating": 1490}, "opponents_moved", "opponents"),
        ({"version": 2, "rating": 1700}, "first_rating", "40 of 90"),
        ({"version": 2, "rating": None, "status": "resting"}, "only_faults", "forfeited"),
    ],
)
def test_each_move_has_its_cause_in_words(new, cause, told):
    move = move_between(RATED, replace(RATED, **new), datetime(2026, 1, 1, tzinfo=UTC))
    assert (move.cause, move.after) == (cause, new["rating"])
    assert told in tell_move(move, "en")
    assert len({tell_move(move, language) for language in LANGUAGES}) == len(LANGUAGES)


def test_more_matches_that_leave_the_rating_are_no_move():
    assert move_between(RATED, replace(RATED, played=98), datetime(2026, 1, 1, tzinfo=UTC)) is None
