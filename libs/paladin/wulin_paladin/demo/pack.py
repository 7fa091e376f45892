"""Lays the adventure out in the fifteen files that the engine reads."""

import struct
from collections.abc import Mapping, Sequence
from typing import Literal

from wulin_paladin.demo import pictures as art
from wulin_paladin.demo import story
from wulin_paladin.demo.formats import (
    Bitmap,
    archive,
    filled,
    offsets,
    run_length,
    sprite,
    stored,
    words,
)
from wulin_paladin.demo.script import Row, assemble
from wulin_paladin.demo.vocabulary import MENU_WORDS, SIMPLIFIED
from wulin_paladin.geometry import tile_of
from wulin_paladin.wire import ItemFlag, SpellFlag

Encoding = Literal["big5", "gbk"]

OBJECTS, WORD_BYTES, ROLES, SCREEN_BYTES = 600, 10, 6, 320 * 200
FLOOR_TILE, WALL_TILE, BLOCKED = 1, 2, 0x2000
ROBES = [art.BLUE, art.PINK, art.WHITE, art.GOLD, art.CYAN, art.RED]


def build(
    encoding: Encoding = "big5", scripts: Mapping[str, Sequence[Row]] = story.SCRIPTS
) -> dict[str, bytes]:
    """File name to content."""

    def encode(text: str) -> bytes:
        return (text.translate(SIMPLIFIED) if encoding == "gbk" else text).encode(encoding)

    program = assemble(scripts)
    messages = [encode(message) for message in program.messages]
    names = MENU_WORDS | story.NAMES
    tables = [
        _events(program.addresses),
        _scenes(program.addresses),
        _objects(program.addresses),
        offsets(map(len, messages)),
        program.code,
    ]
    return {
        "word.dat": b"".join(encode(names.get(n, "")).ljust(WORD_BYTES) for n in range(OBJECTS)),
        "m.msg": b"".join(messages),
        "sss.mkf": archive(dict(enumerate(tables))),
        "data.mkf": archive(_rules()),
        "map.mkf": archive({n: stored(_map(scene)) for n, scene in enumerate(story.SCENES, 1)}),
        **{f"{name}.mkf": archive(chunks) for name, chunks in _art().items()},
    }


def _row(size: int, values: Mapping[int, int]) -> bytes:
    return words(values.get(index, 0) for index in range(size))


def _events(address: Mapping[str, int]) -> bytes:
    table = b""
    for scene in story.SCENES:
        for actor in scene.actors:
            x, y = scene.cells(actor.mark)[0].pixel()
            state = 2 if actor.look and actor.trigger < story.TOUCH else 1
            table += words([0, x, y, 0, address[actor.script], address[actor.habit], state])
            table += words([actor.trigger, actor.look, 3 if actor.look else 0, *[0] * 6])
    return table


def _scenes(address: Mapping[str, int]) -> bytes:
    table, events = b"", 0
    for number, scene in enumerate(story.SCENES, 1):
        table += words([number, address[scene.on_enter], 0, events])
        events += len(scene.actors)
    return table + words([0, 0, 0, events])


def _objects(address: Mapping[str, int]) -> bytes:
    goods, spent = ItemFlag.SELLABLE, ItemFlag.CONSUMED
    wearable = ItemFlag.EQUIPPABLE | ItemFlag.SUITS_FIRST_ROLE
    # An item: icon, price, scripts to use, equip and throw it, flags.
    # A spell: its row of rules, 0, script on success, 0, 0, flags. An enemy: its row of rules.
    objects = {
        story.HERB: [1, 20, address["herb"], 0, 0, goods | spent | ItemFlag.USABLE],
        story.STAFF: [2, 60, 0, address["staff"], 0, goods | wearable],
        story.FLINT: [3, 10, 0, 0, address["flint"], goods | spent | ItemFlag.THROWABLE],
        story.FLOWER: [4, 0, address["use flower"], 0, 0, spent | ItemFlag.USABLE | ItemFlag.ALL],
        story.JADE: [5],
        story.FLAME: [0, 0, 0, 0, 0, SpellFlag.IN_BATTLE | SpellFlag.AT_ENEMY],
        story.SPRING: [1, 0, address["spring"], 0, 0, SpellFlag.IN_BATTLE | SpellFlag.IN_FIELD],
        story.WOLF: [1],
        story.OGRE: [2],
    }
    return b"".join(_row(6, dict(enumerate(objects.get(n, [])))) for n in range(OBJECTS))


def _roles() -> bytes:
    rows = {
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
    return b"".join(_row(ROLES, dict(enumerate(rows.get(n, ())))) for n in range(75))


def _enemy(hp: int, exp: int, cash: int, level: int, attack: int) -> bytes:
    animation = dict(enumerate([1, 1, 2, 5, 1]))
    return _row(35, animation | {11: hp, 12: exp, 13: cash, 14: level, 21: attack})


def _rules() -> dict[int, bytes]:
    nobody = 0xFFFF
    flame, spring = _row(16, {8: 1, 12: 8, 13: 40}), _row(16, {0: 1, 1: 4, 8: 1, 12: 6})
    return {
        0: _row(9, dict(enumerate([story.HERB, story.STAFF, story.FLINT]))),
        1: bytes(70) + _enemy(110, 12, 15, 1, 0) + _enemy(400, 60, 100, 2, 6),
        2: words([story.WOLF, story.WOLF, *[nobody] * 3, story.OGRE, *[nobody] * 4]),
        3: _roles(),
        4: flame + spring,
        5: bytes(12 * 4),  # battlefields
        6: bytes(20),  # spells that come with a level
        9: sprite(art.interface()),
        10: sprite(art.burst(art.WHITE, 16)),
        11: bytes(40),
        12: sprite([art.disc(6, art.GOLD + 15)] * 3),
        13: b"".join(words([70 + 45 * slot, 120 - 15 * slot]) * 5 for slot in range(5)),
        14: words(20 + 10 * level for level in range(100)),
    }


def _map(scene: story.Scene) -> bytes:
    tiles = [BLOCKED] * (128 * 64 * 2)
    for mark in set(scene.plan):
        for cell in scene.cells(mark):
            x, y, half = tile_of(cell.pixel())
            tiles[(y * 64 + x) * 2 + half] = WALL_TILE | BLOCKED if mark == "#" else FLOOR_TILE
    return struct.pack(f"<{len(tiles)}I", *tiles)


def _art() -> dict[str, dict[int, bytes]]:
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
            for n, (floor, wall) in enumerate(grounds, 1)
        },
    }
