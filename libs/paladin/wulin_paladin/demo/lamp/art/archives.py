"""Every picture, under the number at which the engine or a table looks for it."""

from collections.abc import Sequence
from enum import IntEnum, auto
from functools import cache

from wulin_paladin.demo import pictures
from wulin_paladin.demo.formats import Bitmap, filled, run_length, sprite, stored
from wulin_paladin.demo.lamp.art import figures, scenery, things
from wulin_paladin.demo.lamp.art.canvas import MOSS, SAND, SLATE, VIOLET, WATER, palette
from wulin_paladin.demo.lamp.art.figures import Dress
from wulin_paladin.demo.pictures import BLUE, BROWN, CYAN, GOLD, GREEN, GREY, PINK, RED, WHITE

OUTDOORS, UNDERGROUND = 2, 3
"""Battlefields."""


class Look(IntEnum):
    """A sprite on the map. A person's is also the number of their portrait."""

    HERO = auto()
    COMPANION = auto()
    KEEPER = auto()
    TRADER = auto()
    HOST = auto()
    STORYTELLER = auto()
    CHILD = auto()
    FERRYMAN = auto()
    WOLF = auto()
    SPIDER = auto()
    WISP = auto()
    SERPENT = auto()
    CHEST = auto()
    SIGN = auto()
    BOULDER = auto()
    WINCH = auto()
    GATE = auto()
    DOOR = auto()
    GOLD_BELL = auto()
    SILVER_BELL = auto()
    COPPER_BELL = auto()
    JADE_BELL = auto()
    CANDLE = auto()
    BEACON = auto()
    BOAT = auto()
    PAD = auto()
    STATUE = auto()
    SUN_STATUE = auto()
    MOON_STATUE = auto()
    MIST = auto()
    SPRING = auto()

    @property
    def walks(self) -> bool:
        return self <= Look.SERPENT


_DRESSES = {
    Look.HERO: Dress(BLUE, WHITE),
    Look.COMPANION: Dress(PINK, GOLD, long_hair=True),
    Look.KEEPER: Dress(BROWN, RED, WHITE + 13, beard=True),
    Look.TRADER: Dress(GOLD, BROWN),
    Look.HOST: Dress(RED, WHITE, long_hair=True),
    Look.STORYTELLER: Dress(WHITE, BLUE, GREY + 9, beard=True),
    Look.CHILD: Dress(CYAN, RED),
    Look.FERRYMAN: Dress(SLATE, SAND, hat=True),
}
BEASTS = {
    Look.WOLF: figures.wolf,
    Look.SPIDER: figures.spider,
    Look.WISP: figures.wisp,
    Look.SERPENT: figures.serpent,
}
"""In the order of their rows among the enemies."""


def icon_number(name: str) -> int:
    return things.ICONS.index(name) + 1


@cache
def interface() -> Sequence[Bitmap]:
    """The plain menus, with pictures for a battle's orders and for the party's faces."""
    frames = pictures.interface()
    frames[40:44] = things.orders()
    party = (_DRESSES[Look.HERO], _DRESSES[Look.COMPANION])
    frames[48:50] = [[row[8:36] for row in figures.person(d, scale=2)[2:34]] for d in party]
    return frames


def _things() -> dict[int, Sequence[Bitmap]]:
    return {
        Look.CHEST: [things.chest(opened=False), things.chest(opened=True)],
        Look.SIGN: [things.sign()],
        Look.BOULDER: [things.boulder()],
        Look.WINCH: [things.winch()],
        Look.GATE: [things.gate(GREY)],
        Look.DOOR: [things.gate(GOLD)],
        Look.GOLD_BELL: [things.bell(GOLD)],
        Look.SILVER_BELL: [things.bell(WHITE)],
        Look.COPPER_BELL: [things.bell(BROWN)],
        Look.JADE_BELL: [things.bell(GREEN)],
        Look.CANDLE: [things.candle()],
        Look.BEACON: [things.beacon(lit=False), things.beacon(lit=True)],
        Look.BOAT: [things.boat()],
        Look.PAD: [things.pad()],
        Look.STATUE: [things.statue(None)],
        Look.SUN_STATUE: [things.statue(GOLD)],
        Look.MOON_STATUE: [things.statue(WHITE)],
        Look.MIST: [things.mist()],
        Look.SPRING: [things.spring()],
    }


@cache
def archives(scenes: int) -> dict[str, dict[int, bytes]]:
    def packed(sprites: dict[int, Sequence[Bitmap]]) -> dict[int, bytes]:
        return {number: stored(sprite(frames)) for number, frames in sprites.items()}

    on_map = _things()
    on_map |= {look: figures.walker(dress) for look, dress in _DRESSES.items()}
    on_map |= {look: figures.prowler(beast) for look, beast in BEASTS.items()}
    # The splash screen needs these two sprites, and its two pictures must be small.
    on_map |= {0x47: [things.beacon(lit=True)], 0x49: pictures.burst(WHITE, 8)}
    flat = {0: BROWN + 4, 1: BROWN + 4, 0x26: WATER + 4, 0x27: WATER + 4}
    painted = {OUTDOORS: (WATER, MOSS), UNDERGROUND: (VIOLET, SLATE), 60: (SLATE, WATER)}
    party = [_DRESSES[Look.HERO], _DRESSES[Look.COMPANION]]
    return {
        "pat": dict.fromkeys(range(4), palette()),
        "rng": {},
        "rgm": {look: run_length(figures.portrait(dress)) for look, dress in _DRESSES.items()},
        "ball": {icon_number(name): run_length(icon) for name, icon in things.icons().items()},
        "fbp": {number: filled(colour, 320 * 200) for number, colour in flat.items()}
        | {number: stored(scenery.backdrop(*ramps)) for number, ramps in painted.items()},
        "mgo": packed(on_map),
        "f": packed({role: figures.fighter(dress) for role, dress in enumerate(party)}),
        "abc": packed({row: figures.foe(beast) for row, beast in enumerate(BEASTS.values(), 1)}),
        "fire": packed({n: pictures.burst(ramp, 12) for n, ramp in enumerate((CYAN, GREEN))}),
        "gop": dict.fromkeys(range(1, scenes + 1), sprite(scenery.tiles())),
    }
