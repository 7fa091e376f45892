import random
from itertools import combinations

import pytest

from wulin.bench.tournament import simulated_meetings
from wulin_arena.tournament.table import MEAN_RATING, Meeting, Score, cross_table, standings


def round_robin(truth, draw, matches=8):
    for a, b in combinations(truth, 2):
        chance = 1 / (1 + 10 ** ((truth[b] - truth[a]) / 400))
        wins = sum(draw.random() < chance for _ in range(matches))
        yield Meeting(a, b, wins=wins, losses=matches - wins)


def field(draw, size, spread=200):
    strengths = [draw.gauss(0, spread) for _ in range(size)]
    return {f"e{n}": MEAN_RATING + s - sum(strengths) / size for n, s in enumerate(strengths)}


def test_neither_the_order_nor_the_grouping_of_results_matters():
    draw = random.Random(1)
    truth = field(draw, 9)
    meetings = list(round_robin(truth, draw))
    singly = [Meeting(m.second, m.first, losses=1) for m in meetings for _ in range(m.wins)]
    singly += [Meeting(m.first, m.second, losses=1) for m in meetings for _ in range(m.losses)]
    draw.shuffle(singly)
    assert standings(truth, singly) == standings(truth, meetings)


def test_the_intervals_hold_the_truth_about_as_often_as_they_say():
    draw, held = random.Random(2), []
    for _ in range(40):
        truth = field(draw, 12)
        held += [
            p.low <= truth[p.entry] <= p.high for p in standings(truth, round_robin(truth, draw))
        ]
    assert 0.92 <= sum(held) / len(held) <= 0.99


@pytest.mark.parametrize("spread", [60, 250])
def test_so_do_those_of_swiss_in_a_close_field_and_a_wide_one(spread):
    draw, held = random.Random(3), []
    for _ in range(6):
        truth = field(draw, 32, spread)
        placings = standings(truth, simulated_meetings("swiss", truth, draw))
        held += [p.low <= truth[p.entry] <= p.high for p in placings]
    assert 0.92 <= sum(held) / len(held) <= 0.99


def test_a_field_of_nothing_but_sweeps_keeps_its_order():
    entries = [f"e{n}" for n in range(64)]
    sweeps = [Meeting(a, b, wins=8) for a, b in combinations(entries, 2)]
    assert [p.entry for p in standings(reversed(entries), sweeps)] == entries


def test_equals_stand_in_the_order_given_at_the_mean():
    placings = standings("cab", [Meeting(a, b, draws=2) for a, b in combinations("abc", 2)])
    assert [(p.entry, p.rating, p.draws) for p in placings] == [(e, MEAN_RATING, 4) for e in "cab"]
    assert standings([], []) == []
    assert [p.rating for p in standings(["alone"], [])] == [MEAN_RATING]


def test_repeated_games_do_not_narrow_an_interval():
    def width(**score):
        best = standings("ab", [Meeting("a", "b", **score)])[0]
        return best.high - best.low

    assert width(wins=40, losses=40, repeats=72) == width(wins=4, losses=4)
    assert width(wins=40, losses=40) < width(wins=4, losses=4) / 2


def test_the_cross_table_shows_each_result_from_both_sides():
    table = cross_table("abc", [Meeting("a", "b", 2, 1, 0), Meeting("b", "a", wins=1)])
    assert table == {"a": {"b": Score(2, 1, 1)}, "b": {"a": Score(1, 1, 2)}, "c": {}}
