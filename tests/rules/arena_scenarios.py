"""What a rulebook and a diagnosis are pinned by. Changing a scenario voids its pins: add one."""

import random
from functools import cache
from itertools import product

from wulin_arena.actions import FIRST_SKILL, TOWARD_ENEMY, WAIT
from wulin_arena.bout import Bout
from wulin_arena.diagnose import reports
from wulin_arena.review.match import review
from wulin_arena.rulebook import RULEBOOKS
from wulin_schemas.combat import Setup


def eager(rng, bout, side):
    """Fights in earnest, so that skills land, statuses overlap and somebody goes down."""
    me = bout.field.fighters[side]
    ready = [slot for slot, frame in enumerate(me.ready_at) if frame <= bout.field.frame]
    if ready and rng.random() < 0.6:
        return [FIRST_SKILL + rng.choice(ready)]
    return [rng.choice([TOWARD_ENEMY, TOWARD_ENEMY, WAIT])]


def wild(rng, bout, side):
    """Asks for anything, valid or not, and for too much of it."""

    def action():
        if rng.random() < 0.03:
            unknown = rng.choice([bout.unknown_skill, bout.unknown_direction])
            return unknown(side, f"typo{rng.randrange(12)}" * rng.choice([1, 9]))
        return rng.randrange(FIRST_SKILL + len(bout.field.fighters[side].sect.skills))

    return [action() for _ in range(rng.choice([0, 1, 1, 1, 2, 8, 9]))]


def peaceful(rng, bout, side):
    return [TOWARD_ENEMY if bout.field.frame < 20 else WAIT]


def one_blow(rng, bout, side):
    """So that the match is decided on damage."""
    return [FIRST_SKILL] if (bout.field.frame, side) == (30, 0) else peaceful(rng, bout, side)


def quitting(rng, bout, side):
    if bout.field.frame > 10 and rng.random() < 0.5:
        bout.forfeit(side, "cpu")
    return [TOWARD_ENEMY]


def play(rules, seed, ground, sects, style):
    rng = random.Random(seed)
    bout = Bout(Setup(seed=seed, map=ground, sect_a=sects[0], sect_b=sects[1]), rules)
    while idle := bout.advance():
        for side in idle:
            bout.ask(side, style(rng, bout, side))
    return bout


def bouts(rules, style, matches):
    """Every pair of sects in turn, on every map in turn."""
    pairs, maps = list(product(rules.sects, repeat=2)), list(rules.maps)
    for seed in range(matches):
        yield play(rules, seed, maps[seed % len(maps)], pairs[seed % len(pairs)], style)


STYLES = {eager: 48, wild: 16, peaceful: 4, one_blow: 4, quitting: 4}


def finishing_blows(rules):
    """Each finisher, on an enemy at each share of its health."""
    ground = next(iter(rules.maps))
    for sect, percent in product(rules.sects.values(), range(1, 101)):
        for slot, skill in enumerate(sect.skills):
            if skill.finisher_percent != 100:
                bout = Bout(Setup(seed=0, map=ground, sect_a=sect.key, sect_b=sect.key), rules)
                me, enemy = bout.field.fighters
                me.qi, enemy.cell, enemy.hp = sect.max_qi, me.cell + 1, sect.max_hp * percent // 100
                bout.ask(0, [FIRST_SKILL + slot])
                bout.ask(1, [WAIT] * (skill.windup + 1))
                bout.advance()
                yield enemy.hp


def arena(rules):
    sheets = [each.sheet for each in (*rules.sects.values(), *rules.maps.values())]
    yield "sheets", [sheets, rules.clear_radius]
    yield "finishers", list(finishing_blows(rules))
    for style, matches in STYLES.items():
        yield style.__name__, [bout.recording() for bout in bouts(rules, style, matches)]


@cache
def first_bouts(style):
    return list(bouts(RULEBOOKS["1"], style, min(STYLES[style], 16)))


def diagnosis(rules):
    for style in STYLES:
        yield style.__name__, [reports(bout, rules) for bout in first_bouts(style)]
    if rules.review:
        games = (bout for style in STYLES for bout in first_bouts(style))
        yield "reviews", [review(bout.setup, bout.recording(), rules) for bout in games]
