"""Plays a game's content with no engine, to find every situation that a player can get into.

It runs the assembled scripts as SDLPAL does, and knows nothing of how they were made. It wins
every battle, and leaves out what only gives goods or talk, since that opens no way.
"""

import struct
from functools import cache
from typing import NamedTuple

from wulin_paladin.demo.content import BLOCKED, SOLID
from wulin_paladin.demo.script import SELF, Op
from wulin_paladin.geometry import FACINGS, Cell, separation
from wulin_paladin.wire import ItemFlag

WON = "won"
NO_EFFECT_ON_THE_WAY = {
    *(Op.SAY, Op.SPEECH, Op.POP_UP, Op.REDRAW, Op.FADE_OUT, Op.SHAKE, Op.SOUND, Op.SET_POSE),
    *(Op.SET_FRAME, Op.BATTLEFIELD, Op.BATTLE, Op.VANISH, Op.ASK, Op.BUY, Op.GIVE_CASH),
    *(Op.REVIVE, Op.RESTORE, Op.PARTY),
}


class Thing(NamedTuple):
    cell: Cell
    state: int
    trigger: int
    script: int


class Situation(NamedTuple):
    scene: int
    cell: Cell
    items: frozenset
    changed: frozenset
    """The events that are not as they began, with their numbers."""


class Solver:
    def __init__(self, content):
        program = content.assembled()
        self.code, at = list(struct.iter_unpack("<H3h", program.code)), program.addresses
        self.things, self.in_scene, self.floors = {}, {}, {}
        for scene, stage in enumerate(content.stages, 1):
            self.floors[scene] = {cell for cell, tile in stage.tiles.items() if not tile & BLOCKED}
            numbered = dict(enumerate(stage.events, len(self.things) + 1))
            self.in_scene[scene] = list(numbered)
            for id, e in numbered.items():
                self.things[id] = Thing(e.cell, e.state, e.trigger, at[e.script])
        rows = {id: [*row, *[0] * 6] for id, row in content.objects.items()}
        self.goods = {id for id, row in rows.items() if row[1]}
        self.uses = {
            id: at[row[2]] for id, row in rows.items() if row[5] & ItemFlag.CONSUMED and row[2]
        }
        self.region = cache(self.region)
        opening = Run(self, Situation(1, None, frozenset(), frozenset()), None)
        opening.call(at[content.stages[0].on_enter], 0)
        self.start = opening.result()

    def region(self, scene, start, bodies, stops):
        found, frontier = {start}, [start]
        for cell in frontier:
            for beside in map(cell.step, FACINGS):
                if beside in self.floors[scene] and beside not in bodies and beside not in found:
                    found.add(beside)
                    frontier += [] if beside in stops else [beside]
        return frozenset(frontier), frozenset(found)

    def outcome(self, now, cell, id, item=None):
        """None if nothing came of it but talk, goods or a change in the event's own script."""
        run = Run(self, now._replace(cell=cell), id)
        if item:
            run.use(item)
        else:
            run.set_off(id)
        after = run.result()
        if after == WON:
            return WON
        others = {number for number, _ in after.changed ^ now.changed} - {id}
        moved = run.thing(id).cell != dict(now.changed).get(id, self.things[id]).cell
        return after if others or moved or after[:3] != (now.scene, cell, now.items) else None

    def moves(self, now):
        changed = dict(now.changed)
        here = {id: changed.get(id, self.things[id]) for id in self.in_scene[now.scene]}
        here = {id: thing for id, thing in here.items() if thing.state}
        touched = {
            id: thing.cell
            for id, thing in here.items()
            if thing.trigger >= 4 and self.outcome(now, thing.cell, id)
        }
        bodies = frozenset(thing.cell for thing in here.values() if thing.state == SOLID)
        free, reached = self.region(now.scene, now.cell, bodies, frozenset(touched.values()))
        tries = [(cell, id, None) for id, cell in touched.items() if cell in reached]
        for id, thing in here.items():
            sides = [cell for cell in map(thing.cell.step, FACINGS) if cell in free]
            if 0 < thing.trigger < 4 and sides:
                tries += [(cell, id, None) for cell in sides]
                tries += [(sides[0], id, item) for item in now.items & self.uses.keys()]
        return {after for each in tries if (after := self.outcome(now, *each))}

    def can_be_won(self):
        """Goes on from whatever got furthest, so it need not see everything."""
        seen, waiting = {self.start}, [self.start]
        while waiting and WON not in seen:
            fresh = self.moves(waiting.pop()) - seen
            seen |= fresh
            waiting += fresh - {WON}
            waiting.sort(key=lambda situation: len(situation.changed))
        return WON in seen

    def dead_ends(self):
        """The situations from which the game can no longer be won."""
        sources, frontier = {self.start: []}, [self.start]
        for now in frontier:
            for after in self.moves(now) if now != WON else ():
                frontier += [] if after in sources else [after]
                sources.setdefault(after, []).append(now)
        winning = [WON]
        for situation in winning:
            winning += sources.pop(situation, ())
        return set(sources)


class Run:
    """The scripts that one act of the player sets going."""

    def __init__(self, solver, now, faced):
        self.solver, self.faced = solver, faced
        self.scene, self.cell = now.scene, now.cell
        self.items, self.changed = set(now.items), dict(now.changed)
        self.won = self.failed = self.due = False

    def result(self):
        first = self.solver.things
        seen = [(id, t) for id, t in self.changed.items() if t.state or first[id].state]
        changed = frozenset((id, thing) for id, thing in seen if thing != first[id])
        return WON if self.won else Situation(self.scene, self.cell, frozenset(self.items), changed)

    def thing(self, id):
        return self.changed.get(id) or self.solver.things[id]

    def change(self, id, **fields):
        self.changed[id] = self.thing(id)._replace(**fields)

    def set_off(self, id):
        script = self.thing(id).script
        if (next_time := self.call(script, id)) != self.thing(id).script:
            self.change(id, script=next_time)

    def use(self, item):
        self.call(self.solver.uses[item], 0)
        if not self.failed:
            self.items.remove(item)
        if self.due:
            self.set_off(self.faced)

    def call(self, entry, own):
        """Gives the address at which the script begins the next time."""
        at = entry
        while True:
            op, a, b, c = self.solver.code[at]
            if op in (Op.END, Op.END_AND_GO_ON_NEXT_TIME, Op.END_AND_NEXT_TIME):
                return (entry, at + 1, a)[op]
            jump = op not in NO_EFFECT_ON_THE_WAY and self.step(op, a, b, c, own)
            at = jump or at + 1

    def step(self, op, a, b, c, own):
        """Gives the address to jump to, if any."""
        id = own if a & 0xFFFF == SELF else a
        match op:
            case Op.JUMP:
                return a
            case Op.IF_STATE:
                return self.thing(id).state == b and c
            case Op.UNLESS_HOLDING:
                return a not in self.items and c
            case Op.UNLESS_NEAR:
                apart = separation(self.thing(id).cell.pixel(), self.thing(own).cell.pixel())
                return apart >= 32 * b + 16 and c
            case Op.UNLESS_FACING:
                self.failed, self.due = id != self.faced, id == self.faced and b > 0
                return self.failed and c
            case Op.CALL:
                self.call(a, own)
            case Op.GIVE:
                self.items |= {a} - self.solver.goods
            case Op.SET_STATE:
                self.change(id, state=b)
            case Op.SET_TRIGGER:
                self.change(id, script=b)
            case Op.SET_TRIGGER_MODE:
                self.change(id, trigger=b)
            case Op.PLACE:
                self.change(id, cell=Cell.at((b, c)))
            case Op.MOVE | Op.PLACE_BY_PARTY:
                x, y = (self.thing(id).cell if op == Op.MOVE else self.cell).pixel()
                self.change(id, cell=Cell.at((x + b, y + c)))
            case Op.PLACE_PARTY | Op.WALK_PARTY | Op.RIDE:
                self.cell = Cell.at((32 * a + 16 * c, 16 * b + 8 * c))
                if op == Op.RIDE:
                    self.change(own, cell=self.cell)
            case Op.SCENE:
                self.scene = a
            case Op.THE_END:
                self.won = True
            case _:
                raise NotImplementedError(Op(op))
        return None
