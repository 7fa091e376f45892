"""A maze of bamboo, with beasts in it."""

from random import Random

from wulin_paladin.demo.lamp.art.scenery import Tile
from wulin_paladin.demo.lamp.cast import Cast
from wulin_paladin.demo.lamp.site import WAY, Site
from wulin_paladin.demo.script import SELF, Op
from wulin_paladin.geometry import FACINGS, Cell

_WIDTH = 15
_LOOPS, _MONSTERS, _CHESTS, _RUSTLES = 4, 3, 2, 3


def build(cast: Cast, random: Random) -> Site:
    site = Site("maze", "迷竹林", Tile.EARTH, Tile.BAMBOO, cast, random)
    near, _ = site.add_courts(_WIDTH)
    site.add_sign(near, "竹林路雜，野獸見人就追。")
    rooms = site.area(range(0, _WIDTH, 2), range(WAY - 6, WAY + 7, 2))
    passages = _carve(rooms, random)
    site.pave([*rooms, *passages])

    def ways_out(room: Cell) -> int:
        return sum(room.step(facing) in site.ground for facing in FACINGS)

    for room in [room for room in random.sample(rooms, len(rooms)) if ways_out(room) == 1][
        :_CHESTS
    ]:
        site.add_supplies(room)
    deep = site.area(range(4, _WIDTH - 2, 2), range(WAY - 6, WAY + 7, 2))
    for room in random.sample([room for room in deep if ways_out(room) > 1], _MONSTERS):
        site.add_monster(room)
    # Nobody gets through without stepping on the first of these.
    for cell in [site.at(_WIDTH, WAY), *random.sample(passages, _RUSTLES)]:
        site.add_trigger(f"rustle {cell}", cell, [(Op.SOUND, 0)])
    remark = [*cast.hero("地上全是爪印……"), (Op.SET_STATE, SELF, 0)]
    site.add_trigger("tracks", site.at(-1, WAY), remark)
    return site


def _carve(rooms: list[Cell], random: Random) -> list[Cell]:
    """The places between rooms that are open: a depth-first tree, and a few more."""
    trail = [random.choice(rooms)]
    unseen, passages = set(rooms) - set(trail), []
    while trail:
        if onwards := [facing for facing in FACINGS if trail[-1].step(facing, 2) in unseen]:
            facing = random.choice(onwards)
            passages.append(trail[-1].step(facing))
            trail.append(trail[-1].step(facing, 2))
            unseen.remove(trail[-1])
        else:
            trail.pop()
    walls = {room.step(f) for room in rooms for f in FACINGS if room.step(f, 2) in rooms}
    return passages + random.sample(sorted(walls - set(passages)), _LOOPS)
