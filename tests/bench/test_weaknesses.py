import pytest

from wulin.bench._weaknesses import WEAKNESSES
from wulin_arena.review.incidents import FINDINGS


@pytest.mark.parametrize("weakness", WEAKNESSES, ids=lambda each: each.what)
def test_a_weakness_can_still_be_planted_in_its_master(weakness):
    assert weakness.new in weakness.code and weakness.key in FINDINGS
