"""Skill as openskill estimates it, and the rating and rank that are shown for it."""

from math import sqrt

import msgspec
from openskill.models import ThurstoneMostellerFull
from openskill.models.weng_lin.common import v, vt, w, wt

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
    """Weng and Lin's update. The model's `rate` gives the same, but copies teams, which is slow."""
    variance_a = (a.sigma / _SCALE) ** 2 + _MODEL.tau**2
    variance_b = (b.sigma / _SCALE) ** 2 + _MODEL.tau**2
    spread = sqrt(variance_a + variance_b + 2 * _MODEL.beta**2)
    lead, draw_margin = (a.mu - b.mu) / _SCALE / spread, _MODEL.epsilon / spread
    if winner:
        a_won = 1 if winner == "a" else -1
        surprise_a, lesson = a_won * v(a_won * lead, draw_margin), w(a_won * lead, draw_margin)
        surprise_b = -surprise_a
    else:
        surprise_a, surprise_b = vt(lead, draw_margin), vt(-lead, draw_margin)
        lesson = wt(lead, draw_margin)
    return (
        _updated(a, variance_a, spread, surprise_a, lesson),
        _updated(b, variance_b, spread, surprise_b, lesson),
    )


def _updated(own: Skill, variance: float, spread: float, surprise: float, lesson: float) -> Skill:
    doubt_left = max(1 - (sqrt(variance) / spread) ** 3 * lesson, _MODEL.kappa)
    return Skill(
        mu=round(own.mu + variance / spread * surprise * _SCALE),
        sigma=round(sqrt(variance * doubt_left) * _SCALE),
    )


def reopened(skill: Skill) -> Skill:
    """New code starts where the old stood, but as uncertain as a newcomer."""
    return Skill(mu=skill.mu)


def rating_of(skill: Skill) -> int:
    """Two deviations below the estimate, so a few lucky matches do not top the board."""
    return max(0, 500 + (skill.mu - 2 * skill.sigma) // 25)


def rank_of(rating: int) -> str:
    return next(rank for rank in reversed(RANKS) if rating >= RANKS[rank])
