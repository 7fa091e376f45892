"""Matches that tests drive by hand, with no JavaScript."""

import random

from wulin_arena.actions import FIRST_SKILL, MOVES, WAIT
from wulin_arena.bout import Bout
from wulin_arena.geometry import POINTS, cell_at
from wulin_arena.maps import MAPS
from wulin_arena.sects import SECTS
from wulin_schemas.combat import Setup


def action(bout, side, name):
    """`name` is a skill, a direction or "wait"."""
    skills = [skill.key for skill in bout.field.fighters[side].sect.skills]
    if name in skills:
        return FIRST_SKILL + skills.index(name)
    return WAIT if name == "wait" else MOVES[name]


class ManualMatch:
    """Two fighters placed where a test wants them, full of qi."""

    def __init__(self, a="chunyang", b="chunyang", at=((7, 6), (8, 6)), map="huashan", seed=0):
        self.bout = Bout(Setup(seed=seed, map=map, sect_a=a, sect_b=b))
        self.field = self.bout.field
        self.a, self.b = self.field.fighters
        for me, point in zip(self.field.fighters, at, strict=True):
            me.cell, me.qi = cell_at(*point), me.sect.max_qi

    def play(self, a="", b="", frames=12):
        """Each side does what its words say, one after another, and then waits."""
        plans = a.split(), b.split()
        for _ in range(frames):
            for side, me in enumerate(self.field.fighters):
                if me.free_at <= self.field.frame:
                    name = plans[side].pop(0) if plans[side] else "wait"
                    self.bout.ask(side, [action(self.bout, side, name)])
            self.bout.step()
        return self

    def seen(self, side, kind):
        return [each for each in self.field.happenings if (each.side, each.kind) == (side, kind)]

    def reasons(self, side, kind):
        return [each.reason for each in self.seen(side, kind)]

    def damage(self, skill):
        return sum(each.damage for each in self.field.happenings if each.skill == skill)

    @property
    def points(self):
        return POINTS[self.a.cell], POINTS[self.b.cell]


def play(setup, choose_a, choose_b):
    """A chooser takes the bout and its side, and returns the actions of one call."""
    bout = Bout(setup)
    while idle := bout.advance():
        for side in idle:
            bout.ask(side, (choose_a, choose_b)[side](bout, side))
    return bout


def always(name):
    return lambda bout, side: [action(bout, side, name)]


def brawl(seed):
    """A match in which both sides ask for anything at all, valid or not."""
    rng = random.Random(seed)

    def choose(bout, side):
        skills = len(bout.field.fighters[side].sect.skills)

        def one():
            if rng.random() < 0.02:
                ask = rng.choice([bout.unknown_skill, bout.unknown_direction])
                return ask(side, f"typo{rng.randrange(12)}")
            return rng.choice([MOVES["toward_enemy"], rng.randrange(FIRST_SKILL + skills)])

        return [one() for _ in range(rng.choice([0, 1, 1, 1, 1, 2, 9]))]

    sect_a, sect_b = rng.choices(list(SECTS), k=2)
    setup = Setup(seed=seed, map=rng.choice(list(MAPS)), sect_a=sect_a, sect_b=sect_b)
    return play(setup, choose, choose)


def setup(seed=0, map="huashan", a="chunyang", b="chunyang"):
    return Setup(seed=seed, map=map, sect_a=a, sect_b=b)
