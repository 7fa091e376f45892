"""The serpent's cave: a locked door, two statues that want their mirrors, and the last battle."""

from random import Random

from wulin_paladin.demo.content import HIDDEN, PASSABLE, SOLID, Event
from wulin_paladin.demo.lamp.art.archives import UNDERGROUND, Look
from wulin_paladin.demo.lamp.art.scenery import Tile
from wulin_paladin.demo.lamp.cast import COMPANION, Cast, team
from wulin_paladin.demo.lamp.site import WAY, Court, Site, opening
from wulin_paladin.demo.script import SELF, Op, Script, notice, say
from wulin_paladin.demo.story import TOUCH_WIDE

_WIDTH = 11


def build(cast: Cast, random: Random) -> Site:
    site = Site("lair", "沉霧洞", Tile.CAVE, Tile.CRYSTAL, cast, random, battlefield=UNDERGROUND)
    near, far = site.add_courts(_WIDTH)
    site.pave(site.area(range(_WIDTH), range(WAY - 3, WAY + 4)))
    for pillar in random.sample(site.area((2, 4, 6), (WAY - 2, WAY, WAY + 2)), 4):
        del site.ground[pillar]
    for y in (WAY - 3, WAY + 3):
        site.add_monster(site.at(random.randint(4, 7), y))
    drink: Script = [(Op.REVIVE, 1, 10), (Op.RESTORE, 1, 999), *notice("泉水入喉，精神一振")]
    site.add("spring", near.spots.pop(), Look.SPRING, drink)

    site.add("door", site.at(-1, WAY), Look.DOOR, notice(f"門鎖著，要用{cast.name('key')}"))
    site.scripts["use key"] = [
        (Op.UNLESS_FACING, "door", 0, "no use here"),
        *opening("door", "鎖開了"),
    ]
    site.add("mist", site.at(_WIDTH, WAY), Look.MIST, notice("濃霧像牆一樣擋著路"))
    sun, moon = random.sample([WAY - 2, WAY + 2], 2)
    _add_statue(site, "sun", "moon", Look.SUN_STATUE, sun)
    _add_statue(site, "moon", "sun", Look.MOON_STATUE, moon)
    _add_serpent(site, far)
    return site


def _add_statue(site: Site, mirror: str, other: str, whole: Look, y: int) -> None:
    cell, name = site.at(_WIDTH - 2, y), site.cast.name(mirror)
    site.add(f"{mirror} statue", cell, Look.STATUE, notice(f"石像懷裡少了{name}"))
    site.events.append(Event(cell, look=whole, state=HIDDEN, name=f"{mirror} shining"))
    site.scripts[f"use {mirror}"] = [
        (Op.UNLESS_FACING, f"{mirror} statue", 0, "no use here"),
        (Op.SET_STATE, f"{mirror} statue", HIDDEN),
        (Op.SET_STATE, f"{mirror} shining", SOLID),
        (Op.REDRAW,),
        *notice(f"{name}放出光來"),
        (Op.IF_STATE, f"{other} shining", HIDDEN, "nothing"),
        *opening("mist", "兩道光照散了濃霧"),
    ]


def _add_serpent(site: Site, court: Court) -> None:
    cast = site.cast
    fight: Script = [
        *say(cast.serpent, "那盞燈照了我三百年，", "我一夜也沒睡好過。"),
        *cast.hero("江上的人也要回家。"),
        (Op.BATTLEFIELD, UNDERGROUND),
        (Op.BATTLE, team(Look.SERPENT), "defeat"),
        (Op.SET_STATE, SELF, HIDDEN),
        (Op.REDRAW,),
        *cast.give("ember"),
        *cast.companion("火還沒滅，快回渡口！"),
    ]
    script = site.script("serpent", fight)
    site.events.append(
        Event(court.middle, script, TOUCH_WIDE, Look.SERPENT, "", PASSABLE, 3, "serpent")
    )


def add_companion(court: Court) -> None:
    """She has the cave's key, and joins the party once she is cured."""
    site, cast = court.site, court.site.cast
    plea = cast.companion("我中了霧毒，走不動了。", f"要是有{cast.name('medicine')}就好了……")
    site.add("companion", court.spots.pop(), Look.COMPANION, plea)
    # With a reach above 0, the engine sets the event off in the next frame.
    site.scripts["use medicine"] = [
        (Op.UNLESS_FACING, "companion", 1, "no use here"),
        (Op.SET_TRIGGER, "companion", "companion cured"),
    ]
    site.scripts["companion cured"] = [
        *cast.companion(
            f"多謝。我叫{cast.names[COMPANION]}，",
            f"追{cast.serpent}追到這裡，",
            "只搶下它洞門的鑰匙。",
            "我跟你一起去。",
        ),
        *cast.give("key"),
        (Op.SET_STATE, SELF, HIDDEN),
        (Op.PARTY, 1, 2),
    ]
