"""The Jade of Bamboo Creek as a game's content.

Recorded playthroughs name these files by their hash, so not a byte of them may change.
"""

from collections.abc import Mapping, Sequence
from itertools import cycle

from wulin_paladin.demo import pictures as art
from wulin_paladin.demo import story, tables
from wulin_paladin.demo.content import BLOCKED as BLOCKED
from wulin_paladin.demo.content import OBJECTS as OBJECTS
from wulin_paladin.demo.content import PASSABLE, SOLID, Content, Event, Stage, files
from wulin_paladin.demo.content import WORD_BYTES as WORD_BYTES
from wulin_paladin.demo.content import Encoding as Encoding
from wulin_paladin.demo.formats import Bitmap, filled, run_length, sprite, stored
from wulin_paladin.demo.script import Script
from wulin_paladin.demo.tables import ROLES as ROLES
from wulin_paladin.demo.vocabulary import MENU_WORDS as MENU_WORDS
from wulin_paladin.demo.vocabulary import SIMPLIFIED as SIMPLIFIED
from wulin_paladin.wire import ItemFlag, SpellFlag

SCREEN_BYTES = 320 * 200
FLOOR_TILE, WALL_TILE = 1, 2
ROBES = [art.BLUE, art.PINK, art.WHITE, art.GOLD, art.CYAN, art.RED]


def build(
    encoding: Encoding = "big5", scripts: Mapping[str, Script] = story.SCRIPTS
) -> dict[str, bytes]:
    """File name to content."""
    return files(content([stage(scene) for scene in story.SCENES], scripts), encoding)


def content(stages: Sequence[Stage], scripts: Mapping[str, Script]) -> Content:
    """Any scenes and scripts, with this adventure's party, items, enemies and art."""
    return Content(stages, scripts, story.NAMES, _objects(), _rules(), _art(len(stages)))


def stage(scene: story.Scene) -> Stage:
    tiles = dict.fromkeys(scene.cells(scene.plan), FLOOR_TILE)
    tiles |= dict.fromkeys(scene.cells("#"), WALL_TILE | BLOCKED)
    events = [
        Event(
            scene.cells(actor.mark)[0],
            actor.script,
            actor.trigger,
            actor.look,
            actor.habit,
            state=SOLID if actor.look and actor.trigger < story.TOUCH else PASSABLE,
            frames=3 if actor.look else 0,
        )
        for actor in scene.actors
    ]
    return Stage(tiles, events, scene.on_enter)


def _objects() -> dict[int, Sequence[int | str]]:
    goods, spent = ItemFlag.SELLABLE, ItemFlag.CONSUMED
    wearable = ItemFlag.EQUIPPABLE | ItemFlag.SUITS_FIRST_ROLE
    return {
        story.HERB: [1, 20, "herb", 0, 0, goods | spent | ItemFlag.USABLE],
        story.STAFF: [2, 60, 0, "staff", 0, goods | wearable],
        story.FLINT: [3, 10, 0, 0, "flint", goods | spent | ItemFlag.THROWABLE],
        story.FLOWER: [4, 0, "use flower", 0, 0, spent | ItemFlag.USABLE | ItemFlag.ALL],
        story.JADE: [5],
        story.FLAME: [0, 0, 0, 0, 0, SpellFlag.IN_BATTLE | SpellFlag.AT_ENEMY],
        story.SPRING: [1, 0, "spring", 0, 0, SpellFlag.IN_BATTLE | SpellFlag.IN_FIELD],
        story.WOLF: [1],
        story.OGRE: [2],
    }


def _rules() -> dict[int, bytes]:
    roles = {
        1: (0, 1),  # battle sprite
        2: (story.HERO_LOOK, story.HERBALIST_LOOK),
        3: (story.HERO, story.HERBALIST),
        6: (3, 3),  # level
        7: (160, 130),  # most HP
        8: (20, 30),  # most MP
        9: (140, 130),  # HP
        10: (20, 30),  # MP
        17: (40, 30),  # attack
        18: (30, 36),  # magic
        19: (30, 28),  # defence
        20: (30, 34),  # speed
        21: (30, 30),  # luck
        31: (1, 0),  # covered by
        32: (story.FLAME, story.SPRING),
        64: (3, 3),  # frames of a walk
        65: (story.FLAME, story.FLAME),  # joint spell
    }
    return tables.rules(
        shops=[[story.HERB, story.STAFF, story.FLINT]],
        enemies=[tables.enemy(110, 12, 15, 1, 0), tables.enemy(400, 60, 100, 2, 6)],
        teams=[[story.WOLF, story.WOLF], [story.OGRE]],
        roles=roles,
        spells=[tables.spell(effect=0, mp=8, damage=40), tables.spell(effect=1, mp=6)],
    )


def _art(scenes: int) -> dict[str, dict[int, bytes]]:
    def moving(frames: Sequence[Bitmap]) -> bytes:
        return stored(sprite(frames))

    grounds = [(art.BROWN + 9, art.RED + 5), (art.GREEN + 9, art.GREEN + 4), (art.GREY + 8, 3)]
    backdrops = {0: art.BROWN, 1: art.BROWN, 2: art.GREEN, 3: art.GREY, 60: art.CYAN}
    splash = {0x26: art.CYAN, 0x27: art.CYAN}
    emblems = {0x47: moving([art.disc(40, art.GREEN + 13)]), 0x49: moving(art.burst(art.WHITE, 8))}
    return {
        "pat": dict.fromkeys(range(4), art.palette()),
        "rng": {},
        "rgm": {0: run_length(art.disc(48, art.SKIN + 14))},
        "ball": {n: run_length(art.disc(32, robe + 12)) for n, robe in enumerate(ROBES)},
        "fbp": {n: filled(ramp + 4, SCREEN_BYTES) for n, ramp in (backdrops | splash).items()},
        "mgo": {n: moving(art.walker(robe)) for n, robe in enumerate(ROBES, 1)} | emblems,
        "f": {n: moving([art.figure(robe, None)] * 11) for n, robe in enumerate(ROBES[:2])},
        "abc": {n: moving([art.figure(art.RED, 10, scale=n)] * 4) for n in (1, 2)},
        "fire": {0: moving(art.burst(art.RED, 12)), 1: moving(art.burst(art.GREEN, 12))},
        "gop": {
            n: sprite([art.tile(art.GREY + 1), art.tile(floor), art.tile(wall)])
            for n, (floor, wall) in zip(range(1, scenes + 1), cycle(grounds))
        },
    }
