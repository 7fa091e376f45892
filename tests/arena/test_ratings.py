import random

from openskill.models import ThurstoneMostellerFull

from wulin_arena.ratings import Skill, after_match


def as_openskill_rates(a, b, winner):
    model = ThurstoneMostellerFull()
    teams = [[model.rating(skill.mu / 1000, skill.sigma / 1000)] for skill in (a, b)]
    rated = model.rate(teams, ranks=[int(winner == "b"), int(winner == "a")])
    return tuple(Skill(round(each.mu * 1000), round(each.sigma * 1000)) for [each] in rated)


def test_a_match_moves_both_skills_exactly_as_openskill_does():
    lot = random.Random(1)
    for _ in range(5000):
        a, b = (Skill(lot.randint(-30_000, 90_000), lot.randint(100, 8333)) for _ in "ab")
        winner = lot.choice(["a", "b", None])
        assert after_match(a, b, winner) == as_openskill_rates(a, b, winner)
