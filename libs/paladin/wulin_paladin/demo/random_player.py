"""A player of the demo who does anything at all, mostly things that are valid now."""

from collections.abc import Sequence
from random import Random

from wulin_paladin.demo import story
from wulin_paladin.wire import KEYS
from wulin_schemas.paladin import Observation

_ANY_TIME = ("key KEY KEY", "wait COUNT", "advance", "attack", "goto X Y", "load SLOT", "dance")
_ITEMS = [story.NAMES[item] for item in (story.HERB, story.STAFF, story.FLINT, story.FLOWER)]


def next_command(random: Random, seen: Observation) -> str:
    x, y = seen.position or (0, 0)
    events = [event.id for event in seen.events] or [1]
    members = [member.name for member in seen.party] or ["nobody"]
    fillers: dict[str, Sequence[object]] = {
        "X": range(x - 6, x + 7),
        "Y": range(y - 3, y + 4),
        "ID": events,
        "ITEM": _ITEMS,
        "SPELL": [story.NAMES[story.FLAME], story.NAMES[story.SPRING]],
        "TARGET": [*members, *map(str, events)],
        "MEMBER": members,
        "OPTION": range(1, len(seen.menu.options) + 1 if seen.menu else 2),
        "KEY": KEYS,
        **dict.fromkeys(["ENEMY", "SLOT", "COUNT", "N"], (1, 2)),
    }
    usage = random.choice(seen.actions if random.random() < 0.85 and seen.actions else _ANY_TIME)
    required, _, optional = usage.rstrip("]").partition("[")
    words = f"{required} {optional if random.random() < 0.6 else ''}".split()
    return " ".join(str(random.choice(fillers.get(word, [word]))) for word in words)
