import random
from decimal import Decimal
from itertools import combinations
from statistics import mean

import choix
import numpy
import pytest

from wulin_arena.ranking.fit import (
    FULL_WEIGHT_MATCHES,
    HIGHEST,
    PARTS_PER_MATCH,
    STEPS_PER_POINT,
    Bounds,
    Total,
    fit,
    plausible,
    points,
    standard_error,
)

POINTS_PER_LOGIT = float(400 / Decimal(10).ln())


def tournament(seed, fighters=14):
    """Some pairs never meet, and the rest meet unequally often."""
    draw = random.Random(seed)
    truth = [draw.gauss(0, 350) for _ in range(fighters)]
    totals = {str(each): [] for each in range(fighters)}
    for a, b in combinations(range(fighters), 2):
        if b == a + 1 or draw.random() < 0.6:
            matches, chance = draw.randint(1, 32), 1 / (1 + 10 ** ((truth[b] - truth[a]) / 400))
            half_points = sum(draw.random() < chance for _ in range(2 * matches))
            totals[str(a)].append(Total(str(b), matches, half_points))
            totals[str(b)].append(Total(str(a), matches, 2 * matches - half_points))
    return totals


@pytest.mark.parametrize("seed", range(8))
def test_it_agrees_with_choix_within_a_point(seed):
    totals = tournament(seed)
    wins = numpy.zeros((len(totals), len(totals)))
    for fighter, against in totals.items():
        for opponent, matches, half_points in against:
            weight = min(matches, FULL_WEIGHT_MATCHES)
            wins[int(fighter), int(opponent)] = (
                weight * half_points / 2 / matches + 1 / PARTS_PER_MATCH
            )
    theirs = choix.ilsr_pairwise_dense(wins, max_iter=1000) * POINTS_PER_LOGIT

    ours = numpy.array([strength / STEPS_PER_POINT for strength in fit(totals).values()])
    assert ours - ours.mean() == pytest.approx(theirs - theirs.mean(), abs=1)


def test_the_order_of_fighters_and_results_changes_nothing():
    totals, draw = tournament(1), random.Random(1)
    shuffled = {f: draw.sample(totals[f], len(totals[f])) for f in reversed(totals)}
    assert fit(shuffled) == fit(totals)
    assert {type(strength) for strength in fit(totals).values()} == {int}


def test_three_wins_in_four_are_191_points():
    [strength] = fit({"me": [Total("it", 800, 1200)]}, {"it": 1000 * STEPS_PER_POINT}).values()
    assert points(strength) == 1189  # 400 log10(3), less what the first part of a loss takes


def test_a_sweep_is_finite_and_stays_within_its_bounds():
    swept, fixed = {"me": [Total("it", 8, 16)]}, {"it": 16_000}
    assert 16_000 < fit(swept, fixed)["me"] < HIGHEST
    assert fit(swept, fixed, {"me": Bounds(0, 17_000)}) == {"me": 17_000}


def test_never_losing_has_no_upper_bound_and_never_winning_has_one():
    assert plausible(((16_000, 8, 16),)).high == HIGHEST
    never_won = plausible(((16_000, 8, 0),))
    assert never_won.low == 0 < never_won.high < 16_000


def test_two_standard_errors_hold_the_truth_about_19_times_in_20():
    draw, truth = random.Random(1), 1500
    fixed = {str(rating): rating * STEPS_PER_POINT for rating in range(1100, 2000, 100)}
    held = []
    for _ in range(1000):
        against = []
        for opponent in fixed:
            matches, chance = draw.choice([8, 32]), 1 / (1 + 10 ** ((int(opponent) - truth) / 400))
            wins = sum(draw.random() < chance for _ in range(matches))
            against.append(Total(opponent, matches, 2 * wins))
        own = fit({"me": against}, fixed)["me"]
        held.append(
            abs(own - truth * STEPS_PER_POINT) <= 1.96 * standard_error(own, against, fixed)
        )
    assert 0.93 <= mean(held) <= 0.97
