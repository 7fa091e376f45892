"""A trial is a tiny game of our own, with commands and all that each reply must tell."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from wulin_paladin.demo import pack, story, tables
from wulin_paladin.demo.content import HIDDEN, SOLID, Event, Stage, files
from wulin_paladin.demo.script import Op
from wulin_paladin.geometry import Cell, tile_of
from wulin_paladin.wire import ItemFlag, SpellFlag

CHARM, BELL, DART, CHANT, DUMMY, RIVAL, VENOM = 66, 67, 68, 298, 402, 403, 551
NAMES = {CHARM: "符", BELL: "鈴", DART: "鏢", CHANT: "咒", DUMMY: "木人", RIVAL: "妖", VENOM: "毒"}
DUMMIES, RIVALS, LONE_RIVAL, WEAKLING, FORTRESS = range(5)


def tile(x, y):
    return tile_of(Cell(x, y).pixel())


def person(script="", **more):
    return {"script": script, "trigger": 2, "look": 3, "frames": 3, "state": SOLID} | more


def thing(script="", **more):
    return {"script": script, "trigger": 1 if script else 0, "look": 5, "state": SOLID} | more


def touch(script, **more):
    return {"script": script, "trigger": 4} | more


ROOM = """
    @1.....
    ....2..
    3.....4
    5.6.7..
"""
CAST = {
    "1": person("it"),
    "2": thing(),
    "3": thing(state=HIDDEN),
    "4": person("greeting"),
    "5": person("fight dummies"),
    "6": person("fight rivals"),
    "7": person("fight a rival"),
}


class Trial(NamedTuple):
    steps: str
    """A command on each line. After an arrow comes all that its reply tells."""
    scripts: Mapping = {}
    """The script `it` is also that of the items and the spell, and the move of each rival."""
    plan: str = ROOM
    """Its top left is 40 10. # is a wall, and each digit is the event of that number."""
    cast: Mapping[str, dict] = CAST
    opening: Sequence = ()

    def lines(self):
        rows = (row.partition("->") for row in self.steps.strip().splitlines())
        return [("choose 1", ""), *((line.strip(), told.strip()) for line, _, told in rows)]


def facts(reply):
    """What a reply tells, leaving out the scratches that enemies give the hero."""
    status = "" if reply.status == "done" else f"{reply.status} "
    told = [] if reply.reason == "answered" else [status + reply.reason]
    told += [change for change in reply.changes if change not in ("青禾 HP -1", "青禾 HP -2")]
    for line in reply.dialog:
        face = f"({line.portrait})" if line.portrait else ""
        told.append(f'"{face}{line.speaker + "：" if line.speaker else ""}{line.text}"')
    for event in reply.events or ():
        leads = " to {} {}".format(*event.to) if event.to else ""
        leads += f" to scene {event.to_scene}" if event.to_scene else ""
        told.append(f"{event.id} {event.kind}{leads}{'' if event.reachable else ' beyond reach'}")
    spells = [spell for member in reply.party or () for spell in member.spells]
    seen = reply.observation
    options = seen.menu.options if seen and seen.menu else ()
    described = (*(reply.inventory or ()), *spells, *options)
    told += [f"{each.name}: {each.description}" for each in described if each.description]
    if seen and seen.mode != "world":
        told.append(f"[{seen.menu.kind} menu]" if seen.menu else f"[{seen.mode}]")
    return "; ".join(told)


def _stage(plan, cast, **scripts):
    rows = enumerate(plan.split())
    marks = {Cell(40 + x, 10 + y): mark for y, row in rows for x, mark in enumerate(row)}
    places = {mark: cell for cell, mark in marks.items()}
    floor = {cell: pack.FLOOR_TILE for cell, mark in marks.items() if mark != "#"}
    events = [Event(places[mark], **cast[mark]) for mark in sorted(cast)]
    return Stage(floor, events, **scripts), places.get("@")


@cache
def _base():
    base = pack.content([Stage({}, [])] * 2, {})
    spent = ItemFlag.USABLE | ItemFlag.CONSUMED
    objects = {
        story.STAFF: [2, 60, 0, "staff", 0, base.objects[story.STAFF][5]],
        story.HERB: [1, 20, 0, 0, 0, ItemFlag.SELLABLE],
        story.FLAME: base.objects[story.FLAME],
        CHARM: [1, 0, "it", 0, 0, spent],
        BELL: [1, 0, "it", 0, 0, spent | ItemFlag.ALL],
        DART: [1, 0, 0, 0, "it", ItemFlag.THROWABLE],
        CHANT: [1, 0, "it", 0, 0, SpellFlag.IN_FIELD | SpellFlag.IN_BATTLE],
        DUMMY: [1],
        RIVAL: [1, 0, 0, 0, "it"],
        VENOM: [1, 0, 0, 0, "venom"],
        story.WOLF: [2],
        story.OGRE: [3],
    }
    # The hero is slow and lucky, and no enemy can do more than scratch him.
    roles = {2: (1, 2), 3: (story.HERO, story.HERBALIST), 6: (3, 3), 7: (900, 130), 8: (20, 30)}
    roles |= {9: (880, 130), 10: (10, 30), 17: (40, 30), 19: (900, 900), 20: (1, 1), 21: (900, 900)}
    roles |= {32: (CHANT,), 64: (3, 3)}
    # It has 40 cash to steal, and is worth collecting.
    dummy = tables.row(35, {0: 1, 1: 1, 2: 2, 3: 5, 4: 1, 11: 500, 20: 40, 34: 1})
    rules = tables.rules(
        shops=[[story.HERB]],
        enemies=[dummy, tables.enemy(1, 60, 5, 0, 0), tables.enemy(9000, 0, 0, 0, 0)],
        teams=[[DUMMY] * 2, [RIVAL] * 2, [RIVAL, 0], [story.WOLF], [story.OGRE]],
        roles=roles,
        spells=[tables.spell(effect=0, mp=8, damage=40), tables.spell(effect=1, mp=2)],
    )
    art = {**base.art, "abc": dict.fromkeys((1, 2, 3), base.art["abc"][1])}
    return replace(base, names={**base.names, **NAMES}, objects=objects, rules=rules, art=art)


def write(trial, folder, descriptions=None):
    here, start = _stage(trial.plan, trial.cast, on_enter="opening")
    there, _ = _stage("...\n#.#\n..1", {"1": person("greeting")}, on_teleport="go home")
    scripts = {
        "opening": [
            (Op.PLACE_PARTY, *tile(*start)),
            (Op.PARTY, 1),
            (Op.GIVE_CASH, 100),
            *[(Op.GIVE, item, 2) for item in (CHARM, BELL, DART, story.STAFF)],
            *trial.opening,
            (Op.END_AND_GO_ON_NEXT_TIME,),
        ],
        "it": [],
        "greeting": [(Op.SAY, "你好")],
        "staff": story.SCRIPTS["staff"],
        "venom": [(Op.HURT_ENEMY, 0, 3)],
        "go home": [(Op.SCENE, 1), (Op.PLACE_PARTY, *tile(*start))],
        "go there": [(Op.SCENE, 2), (Op.PLACE_PARTY, *tile(40, 10))],
        "fight dummies": [(Op.BATTLE, DUMMIES, 0, "nothing")],
        "fight rivals": [(Op.BATTLE, RIVALS, 0, "nothing")],
        "fight a rival": [(Op.BATTLE, LONE_RIVAL, 0, "nothing")],
        "nothing": [],
        **trial.scripts,
    }
    content = replace(
        _base(),
        stages=[here, there],
        scripts=scripts,
        descriptions=descriptions or {CHANT: "念一遍"},
    )
    for name, data in files(content).items():
        (folder / name).write_bytes(data)
