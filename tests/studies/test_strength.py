from random import Random

import pytest

from wulin.study.intervals import over_repeats, t_95
from wulin.study.summary import ranked
from wulin_arena.tournament.table import Meeting, cross_table
from wulin_sandbox.house import scale
from wulin_sandbox.house.scale import HOUSE, HouseScale
from wulin_schemas.study import Strength


def test_students_t_is_as_in_the_tables():
    for freedom, t in {1: 12.706, 4: 2.776, 5: 2.571, 10: 2.228, 30: 2.042, 99: 1.984}.items():
        assert t_95(freedom) == pytest.approx(t, abs=0.004)


@pytest.mark.parametrize("repeats", [2, 3, 10])
def test_the_interval_over_repeats_holds_the_true_mean(repeats):
    chance = Random(repeats)
    found = [
        over_repeats([[(chance.gauss(1500, 100), 5)] for _ in range(repeats)]) for _ in range(600)
    ]
    assert 0.92 < sum(each.low <= 1500 <= each.high for each in found) / len(found) < 0.98


def test_repeats_that_agree_by_chance_keep_the_error_of_their_matches():
    assert over_repeats([[(1500, 50)]] * 4) == Strength(rating=1500, low=1451, high=1549)


def test_equal_ratings_are_ordered_head_to_head():
    ratings = {"a": 1053, "b": 1053, "c": 1100}
    table = cross_table(ratings, [Meeting("b", "a", wins=2), Meeting("b", "c", wins=2)])
    assert ranked(ratings, table) == ["c", "b", "a"]


async def test_the_houses_results_are_those_of_this_engine_and_code(pool):
    heading, _, *rows = scale.RESULTS.read_text(encoding="utf-8").splitlines()
    assert heading == scale.HEADING, "Run `python -m wulin_sandbox.house.scale`."
    assert len(rows) == len(HOUSE) * (len(HOUSE) - 1) // 2
    [row] = await scale.measure(pool, [(HOUSE["chunyang_novice"], HOUSE["badao_novice"])])
    assert row in rows


def test_the_scale_is_the_ladders():
    house = HouseScale(scale.SCHEDULE.maps)
    tiers = house.tiers()
    assert tiers["novice"] < tiers["adept"] < tiers["master"] == 1800 < tiers["elder"]
    even = [Meeting("you", name, wins=50, losses=50) for name in HOUSE if name.endswith("master")]
    rating, error = house.rate("you", even)
    assert rating == pytest.approx(1800, abs=15)
    # Each of n even matches tells 1/4, in units of 400 / ln(10) points.
    assert error == pytest.approx(173.7 / (400 / 4) ** 0.5, rel=0.15)
