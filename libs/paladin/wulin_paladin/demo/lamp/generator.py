"""From a seed to a whole game.

Five scenes each guard one key item. They are put in an order in which every scene's own key comes
before it, and each is joined to a scene that comes earlier, so the game can always be won.
"""

from collections.abc import Mapping, Sequence
from random import Random
from typing import NamedTuple

from wulin_paladin.demo.content import Content
from wulin_paladin.demo.lamp import lair, lake, maze, quarry, temple, terraces, town
from wulin_paladin.demo.lamp.art.archives import archives
from wulin_paladin.demo.lamp.art.scenery import Tile
from wulin_paladin.demo.lamp.cast import Cast
from wulin_paladin.demo.lamp.site import Court, Doorway, Site, place_party
from wulin_paladin.demo.script import Op, Script

_PRIZES = ("oar", "mallet", "medicine", "sun", "moon")
_NEEDS = {"lake": "oar", "temple": "mallet"}


class Variation(NamedTuple):
    content: Content
    cast: Cast
    scenes: Mapping[str, int]
    """The number of each, by its name in the code."""


def generate(seed: int) -> Variation:
    random = Random(seed)
    cast, tune = Cast(random), temple.choose_tune(random)
    trials = [scene.build(cast, random) for scene in (maze, quarry, terraces, lake)]
    prizes = _order([*trials, temple.build(cast, random, tune)], random)
    places = {item: prizes[item].title for item in _PRIZES}
    home, cave = town.build(cast, random, tune, places), lair.build(cast, random)
    # Play starts in scene 1. The other numbers say nothing of the order.
    sites = [home, *random.sample([*prizes.values(), cave], len(prizes) + 1)]
    numbers = {site.name: number for number, site in enumerate(sites, 1)}

    courts = list(home.courts)
    for site in (*prizes.values(), cave):
        parent = random.choice([court for court in courts if court.doorways])
        _join(parent, site.courts[0], numbers)
        courts += site.courts if site is not cave else []
    for item, site in prizes.items():
        site.add_chest(site.courts[1].spots.pop(), cast.give(item))
    lair.add_companion(random.choice(courts[1:]))
    for court in random.sample([court for court in courts[1:] if court.spots], 2):
        court.site.add_monster(court.spots.pop())

    scripts = cast.scripts() | {name: rows for s in sites for name, rows in s.scripts.items()}
    stages = [site.stage() for site in sites]
    art = archives(len(sites))
    content = Content(
        stages, scripts, cast.names, cast.objects(), cast.rules(), art, cast.descriptions
    )
    return Variation(content, cast, numbers)


def _order(trials: Sequence[Site], random: Random) -> dict[str, Site]:
    """Each prize with the scene that guards it, in an order in which they can be won."""
    while True:
        sites, prizes = random.sample(trials, len(trials)), random.sample(_PRIZES, len(_PRIZES))
        needs = [(n, _NEEDS[site.name]) for n, site in enumerate(sites) if site.name in _NEEDS]
        if all(item in prizes[:n] for n, item in needs):
            return dict(zip(prizes, sites, strict=True))


def _join(one: Court, other: Court, numbers: Mapping[str, int]) -> None:
    here, there = one.doorways.pop(), other.doorways.pop()
    _add_exit(one.site, here, numbers[other.site.name], there)
    _add_exit(other.site, there, numbers[one.site.name], here)


def _add_exit(site: Site, doorway: Doorway, scene: int, arrival: Doorway) -> None:
    name = f"{site.name} to {scene}"
    site.scripts[name] = [
        *site.on_leaving,
        (Op.FADE_OUT,),
        (Op.SCENE, scene),
        place_party(arrival.inside),
    ]
    site.pave(doorway.cells, Tile.DOORWAY)
    leave: Script = [(Op.JUMP, name)]
    for cell in doorway.cells:
        site.add_trigger(f"{name} at {cell}", cell, leave)
