"""The test that says whether a draft is better, on results whose truth is known."""

from itertools import count, product

import pytest

from wulin.bench import sequential as simulation
from wulin_arena.comparison import REPEATS_IN_A_ROW, Comparer
from wulin_arena.sequential import ERROR_RATE, PairedTest
from wulin_schemas.gauntlet import Example

RUNS = 60


def paired(differences, games=None):
    test = PairedTest()
    for difference, game in zip(differences, games or count(), strict=False):
        test.add(difference, game)
    return test


def compared(difference_of, *, opponents="x", maps="m", repeating=False):
    """Why it stopped, and the result."""
    comparer, seeds = Comparer(margin=5), count()
    while True:
        for opponent, ground in product(opponents, maps):
            match = Example(opponent=opponent, map=ground, side="a", seed=next(seeds))
            comparer.add(match, difference_of(match), (opponent, ground) if repeating else match)
        if stopped := comparer.end_round():
            return stopped, comparer.result()


@pytest.mark.parametrize("case", [simulation.NO_CHANGE, simulation.AT_THE_MARGIN])
def test_it_errs_no_more_often_than_it_claims_where_a_plain_interval_does(case):
    counts = simulation.simulate(case, RUNS)
    errors = counts["wrong_verdict"], counts["interval_missed"], counts["wrongly_blamed"]
    assert max(errors) <= ERROR_RATE * RUNS < counts["plain_interval_missed"]
    assert counts["undecided"] == 0


def test_a_clear_gain_takes_a_tenth_of_a_fixed_tests_matches():
    counts = simulation.simulate(simulation.CLEAR_GAIN, RUNS)
    assert counts["wrong_verdict"] == 0
    assert counts["pairs"] / RUNS < simulation.CLEAR_GAIN.fixed_pairs() / 10


def test_worse_mirrors_better():
    results = [1, 1, 0, 0.5, -1] * 30
    ahead, behind = paired(results), paired(-each for each in results)
    assert (ahead.verdict(0.05), behind.verdict(0.05)) == ("better", "worse")
    low, high = ahead.interval()
    assert 0 < low < ahead.mean < high and behind.interval() == (-high, -low)


def test_same_means_that_the_interval_is_inside_the_margin():
    test = paired([1, -1, 0, 0] * 100)
    low, high = test.interval()
    assert low == -high
    assert (test.verdict(high + 0.001), test.verdict(high - 0.001)) == ("same", "undecided")


def test_repeats_do_not_narrow_the_interval():
    results = [1, 1, 0, -1] * 5
    once, repeated = paired(results), paired(results * 50, games=[*range(20)] * 50)
    assert (repeated.pairs, repeated.distinct) == (1000, 20)
    assert repeated.interval() == pytest.approx(once.interval(), abs=0.1)
    assert repeated.verdict(0.05) == "undecided"
    assert paired(results * 50).verdict(0.05) == "better"


def test_it_gives_up_when_new_seeds_bring_no_new_games():
    stopped, result = compared(lambda match: 1, repeating=True)
    assert (stopped, result.verdict, result.distinct) == ("repeats", "undecided", 1)
    assert result.pairs == 1 + REPEATS_IN_A_ROW


def test_a_regression_is_named_under_a_better_verdict():
    def difference(match):
        return -1 if match.opponent == "z" else match.seed % 2

    stopped, result = compared(difference, opponents="vwxyz", maps="mn")
    assert (stopped, result.verdict) == ("verdict", "better")
    first = result.worse[0]
    assert (first.opponent, first.map, first.difference, first.sure) == ("z", None, -100, True)
    assert first.example == Example(opponent="z", map="m", side="a", seed=8)
    assert all(each.difference < 0 for each in result.worse)
