"""The numbers of a review. Once released, a change needs a new diagnosis version."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True, kw_only=True)
class Weights:
    hp_per_qi: int
    """About what a point of qi buys when it is spent well."""
    spare_qi: int
    """So near the limit, qi that is not spent is about to be lost."""
    heavy_damage: int
    """From this damage on, a skill is a heavy blow."""
    unsure_percent: int
    """The chance of a cast that the coin or the enemy's answer decides."""
    forced_percent: int
    """The share of a loss that counts when the fighter had no better choice at the time."""
    under_fire_frames: int
    """For this long after a hit, being out of reach costs something."""
    least_cost: int
    """A finding or a moment that cost less is left out."""
    span_frames: int
    """A moment is long enough for a hold and the heavy blow that follows it."""
    close_hp: int
    clear_lead_hp: int


WEIGHTS_2 = Weights(
    hp_per_qi=2,
    spare_qi=90,
    heavy_damage=50,
    unsure_percent=50,
    forced_percent=10,
    under_fire_frames=16,
    least_cost=25,
    span_frames=16,
    close_hp=100,
    clear_lead_hp=150,
)
