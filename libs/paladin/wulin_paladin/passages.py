"""What events did to the party when it set them off. Routes know this much, and no more."""

from collections.abc import Mapping

import msgspec

from wulin_paladin import wire
from wulin_paladin.geometry import Cell, Pixel, separation

PassageKey = tuple[int, int, Pixel]
"""An event, its script and its place. The story may change either, and then all is new."""

# Someone who bars the way pushes the party back by a step or two.
_LONGEST_PUSH = 2 * 32


class Passage(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True):
    event: int
    script: int
    at: Pixel
    to_scene: int | None = None
    to: tuple[int, int] | None = None
    """The place in the same scene that it carried the party to."""
    turns_back: bool = False
    disturbs: bool = False

    @staticmethod
    def seen_in(ran: wire.Ran) -> "Passage":
        left = ran.to_scene != ran.scene
        distance = 0 if left else separation(ran.origin, ran.to)
        # A short hop without a word, as over a wall, is no push.
        carries = distance > _LONGEST_PUSH or (distance == _LONGEST_PUSH and not ran.disturbed)
        return Passage(
            event=ran.event,
            script=ran.script,
            at=ran.at,
            to_scene=ran.to_scene if left else None,
            to=Cell.at(ran.to) if carries else None,
            turns_back=distance > 0 and not carries,
            disturbs=ran.disturbed,
        )

    @property
    def key(self) -> PassageKey:
        return self.event, self.script, self.at

    @property
    def moves_party(self) -> bool:
        return bool(self.to_scene or self.to or self.turns_back)


Passages = Mapping[PassageKey, Passage]


def known(passages: Passages, event: wire.SceneEvent) -> Passage | None:
    return passages.get((event.id, event.script, (event.x, event.y)))
