"""What the effects of a world's tool, of checked words or of a first letter do to a player."""

from collections.abc import Iterable
from dataclasses import dataclass

from wulin_schemas.player import Change, Progress
from wulin_schemas.tools import RefusalReason
from wulin_schemas.world import Changeable, Effect, World
from wulin_story.progress import changed, count_of
from wulin_story.rules import StoryRules

_TOO_LOW: dict[Changeable, RefusalReason] = {
    "switch": "not_set",
    "item": "not_held",
    "count": "not_enough",
}
_TOO_HIGH: dict[Changeable, RefusalReason] = {"switch": "already_set", "item": "already_held"}


@dataclass(frozen=True)
class Outcome:
    changes: tuple[Change, ...]
    """As much of each effect as can be done."""
    shortfall: RefusalReason | None
    """Why one could not be done whole. Past its top, a count or a friendship only stops."""


def outcome_of(
    effects: Iterable[Effect], character: str, world: World, progress: Progress, rules: StoryRules
) -> Outcome:
    changes = []
    shortfall = None
    for effect in effects:
        key = effect.key or character
        match effect.about:
            case "switch":
                low, before, high = 0, int(key in progress.switches), 1
            case "item":
                low, before, high = 0, int(key in progress.items), 1
            case "count":
                low, before, high = 0, count_of(key, world, progress), world.counts[key].max
            case "friendship":
                limit = rules.friendship_limit
                low, before, high = -limit, progress.friendship_with(key), limit
        wanted = before + effect.by
        total = max(low, min(high, wanted))
        if total != wanted:
            shortfall = shortfall or (_TOO_LOW if wanted < low else _TOO_HIGH).get(effect.about)
        if total != before:
            changes.append(Change(about=effect.about, key=key, by=total - before, total=total))
            progress = changed(progress, changes[-1])
    return Outcome(tuple(changes), shortfall)
