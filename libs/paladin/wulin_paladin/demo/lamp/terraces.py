"""Terraces above the clouds, joined only by pads that carry the party from one to another."""

from itertools import pairwise
from random import Random
from typing import NamedTuple

from wulin_paladin.demo.lamp.art.archives import Look
from wulin_paladin.demo.lamp.art.scenery import Tile
from wulin_paladin.demo.lamp.cast import Cast
from wulin_paladin.demo.lamp.site import WAY, Site, place_party
from wulin_paladin.demo.script import Op, Script
from wulin_paladin.geometry import Cell

_WIDTH = 13
_ON_THE_WAY = 3


class Terrace(NamedTuple):
    middle: Cell
    corners: list[Cell]


def build(cast: Cast, random: Random) -> Site:
    site = Site("terraces", "浮雲台", Tile.PAVING, Tile.CLOUD, cast, random)
    near, far = site.add_courts(_WIDTH, joined=False)
    site.add_sign(near, "踏上光圈，便到別處。")
    terraces = []
    for middle in random.sample(site.area((1, 6, 11), (WAY - 5, WAY, WAY + 5)), _ON_THE_WAY + 2):
        site.pave(middle.around(1))
        corners = [Cell(middle.x + dx, middle.y + dy) for dx in (-1, 1) for dy in (-1, 1)]
        terraces.append(Terrace(middle, random.sample(corners, len(corners))))
    *way, store, detour = terraces

    def add_pad(start: Terrace, end: Terrace) -> None:
        cell = start.corners.pop()
        flight: Script = [(Op.FADE_OUT,), place_party(end.middle), (Op.REDRAW,)]
        site.add_trigger(f"pad {cell}", cell, flight, Look.PAD)

    first, last = Terrace(near.middle, near.spots), Terrace(far.middle, far.spots)
    branches = zip(random.sample(way, 2), (store, detour), strict=True)
    for one, other in [*pairwise([first, *way, last]), *branches]:
        add_pad(one, other)
        add_pad(other, first if other is detour else one)
    site.add_supplies(store.corners.pop())
    return site
