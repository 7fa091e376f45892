"""The numbers of the rules that belong to no one skill, sect or map."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True, kw_only=True)
class Numbers:
    max_frames: int
    qi_per_frame: int
    rest_qi: int

    slowed_extra_frames: int
    poison_damage: int
    exposed_percent: int
    guarded_percent: int

    least_roll_percent: int
    most_roll_percent: int
    finisher_below_hp_percent: int
    wall_length: int

    mist_first_frame: int
    mist_pace_frames: int
    mist_damage: int
    widest_clear_radius: int
    first_clear_radius: int
    last_clear_radius: int

    def clear_radius(self) -> tuple[int, ...]:
        """How far from the centre there is no mist, in each frame."""
        closing = (
            max(self.last_clear_radius, self.first_clear_radius - frames // self.mist_pace_frames)
            for frames in range(self.max_frames + 1 - self.mist_first_frame)
        )
        return (self.widest_clear_radius,) * self.mist_first_frame + tuple(closing)


NUMBERS_1 = Numbers(
    max_frames=800,
    qi_per_frame=1,
    rest_qi=1,
    slowed_extra_frames=1,
    poison_damage=4,
    exposed_percent=130,
    guarded_percent=40,
    least_roll_percent=75,
    most_roll_percent=125,
    finisher_below_hp_percent=35,
    wall_length=5,
    mist_first_frame=300,
    mist_pace_frames=30,
    mist_damage=5,
    widest_clear_radius=8,
    first_clear_radius=6,
    last_clear_radius=1,
)

NUMBERS = NUMBERS_1
"""Those of the current rulebook, for texts that quote them. A stage reads `field.numbers`."""
