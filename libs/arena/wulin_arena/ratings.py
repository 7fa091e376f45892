"""Skill as openskill estimates it, and the rating and rank that are shown for it."""

import msgspec
from openskill.models import ThurstoneMostellerFull

from wulin_schemas.combat import Side

# In thousandths, rounded after every match, so that floating point cannot drift between folds.
_SCALE = 1000
_MODEL = ThurstoneMostellerFull()

UNRANKED = "unranked"
RANKS = {
    "wanderer": 0,
    "disciple": 700,
    "adept": 1100,
    "hero": 1400,
    "master": 1600,
    "grandmaster": 2200,
}
"""The lowest rating of each rank."""


class Skill(msgspec.Struct, frozen=True, array_like=True):
    mu: int = round(_MODEL.mu * _SCALE)
    sigma: int = round(_MODEL.sigma * _SCALE)


def after_match(a: Skill, b: Skill, winner: Side | None) -> tuple[Skill, Skill]:
    teams = [[_MODEL.rating(skill.mu / _SCALE, skill.sigma / _SCALE)] for skill in (a, b)]
    rated = _MODEL.rate(teams, ranks=[int(winner == "b"), int(winner == "a")])
    new_a, new_b = (Skill(round(r.mu * _SCALE), round(r.sigma * _SCALE)) for [r] in rated)
    return new_a, new_b


def reopened(skill: Skill) -> Skill:
    """New code starts where the old stood, but as uncertain as a newcomer."""
    return Skill(mu=skill.mu)


def rating_of(skill: Skill) -> int:
    """Two deviations below the estimate, so a few lucky matches do not top the board."""
    return max(0, 500 + (skill.mu - 2 * skill.sigma) // 25)


def rank_of(rating: int) -> str:
    return next(rank for rank in reversed(RANKS) if rating >= RANKS[rank])
