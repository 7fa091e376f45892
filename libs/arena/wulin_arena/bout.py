"""A match in progress: what the fighters may see of it, and how their actions get in.

bout = Bout(setup)
while idle := bout.advance():
    for side in idle:
        bout.ask(side, choose_actions(bout.view(side)))
recording = bout.recording()
"""

from collections.abc import Sequence
from hashlib import sha256

import msgspec

from wulin_arena import actions
from wulin_arena.actions import FIRST_SKILL, IDLE, QUEUE_FULL, QUEUE_LIMIT
from wulin_arena.field import Combatant, Field
from wulin_arena.rulebook import CURRENT, Rulebook
from wulin_arena.stages import concede
from wulin_schemas.combat import Recording, Script, Setup

A, B = 0, 1
OTHER_IDS = "…"

# What `Bout.trace` holds after each frame, for side A and then side B.
TRACED = ("cell", "hp", "qi", "free_at")


class Bout:
    """Sides are the numbers `A` and `B`. An unknown map or sect is refused."""

    __slots__ = ("_allowed", "field", "rules", "setup", "trace")

    def __init__(self, setup: Setup, rules: Rulebook = CURRENT) -> None:
        self.setup = setup
        self.rules = rules
        game_map, a, b = rules.map(setup.map), rules.sect(setup.sect_a), rules.sect(setup.sect_b)
        self.field = Field(setup.seed, game_map, a, b, rules.numbers, rules.clear_radius)
        self._allowed = [
            set(range(FIRST_SKILL + len(me.sect.skills))) for me in self.field.fighters
        ]
        self.trace: list[int] = []

    def advance(self) -> tuple[int, ...]:
        """Play until somebody has nothing to do, and return those sides; none when it is over."""
        field = self.field
        a, b = field.fighters
        while field.ending is None:
            if a.forfeit is not None or b.forfeit is not None:
                concede(field)
                break
            frame = field.frame
            b_is_idle = b.free_at <= frame and b.cursor == len(b.actions)
            if a.free_at <= frame and a.cursor == len(a.actions):
                return (A, B) if b_is_idle else (A,)
            if b_is_idle:
                return (B,)
            self.step()
        return ()

    def step(self) -> None:
        """Play one frame. Each free fighter must have an action queued."""
        field = self.field
        for stage in self.rules.stages:
            stage(field)
        field.frame += 1
        a, b = field.fighters
        # The rest of the state changes only through happenings, which the digest also covers.
        self.trace += (a.cell, a.hp, a.qi, a.free_at, b.cell, b.hp, b.qi, b.free_at)

    def ask(self, side: int, requested: Sequence[int]) -> None:
        """Queue what one call of a fighter asked for. Nothing at all is one idle frame.

        Raises ValueError, and queues nothing, if a number is not an action of this fighter.
        """
        if not self._allowed[side].issuperset(requested):
            raise ValueError("not an action")
        queue = self.field.fighters[side].actions
        if len(requested) > QUEUE_LIMIT:
            queue.append(QUEUE_FULL)
            queue.extend(requested[:QUEUE_LIMIT])
        elif requested:
            queue.extend(requested)
        else:
            queue.append(IDLE)

    def unknown_skill(self, side: int, skill_id: str) -> int:
        """The action of casting something that the fighter's sect does not have."""
        return self._unknown(side, actions.UNKNOWN_SKILL, skill_id)

    def unknown_direction(self, side: int, direction: str) -> int:
        """The action of stepping in something that is no direction."""
        return self._unknown(side, actions.UNKNOWN_DIRECTION, direction)

    def forfeit(self, side: int, fault_kind: str) -> None:
        """Give the match up. If the other side does so in the same frame, it is a draw."""
        self.field.fighters[side].forfeit = fault_kind

    def view(self, side: int) -> tuple[int, ...]:
        """What changes in every frame. A fighter sees only this, `timers` and `match_info`."""
        field = self.field
        me, enemy = field.orders[0][side]
        return (field.frame, me.cell, me.hp, me.qi, enemy.cell, enemy.hp, enemy.qi, enemy.free_at)

    def timers(self, side: int) -> list[int]:
        """What changes only with `field.revision`, as the frames at which things end.

        In order: the side's cooldowns by slot and statuses as in `STATUSES`; the enemy's; the
        slot that the enemy winds up (-1 for none), the frame when it lands and the cell that it
        marked; and a cell and a frame for each piece of raised wall.
        """
        me, enemy = self.field.orders[0][side]
        timers = [
            *me.ready_at, *me.status_until, *enemy.ready_at, *enemy.status_until,
            enemy.casting, enemy.lands_at, enemy.mark,
        ]  # fmt: skip
        for piece in self.field.walls_until.items():
            timers += piece
        return timers

    def recording(self) -> Recording:
        field, setup = self.field, self.setup
        if field.ending is None:
            raise ValueError("the match is not over")
        a, b = _script(field.a), _script(field.b)
        happenings = field.happenings
        if a.unknown_ids or b.unknown_ids:
            # A fighter's own text may be personal: blanking it must not change the digest.
            happenings = [msgspec.structs.replace(each, unknown_id=None) for each in happenings]
        covered = (
            (self.rules.version, str(setup.seed), setup.map, setup.sect_a, setup.sect_b),
            (a.actions, b.actions),
            self.trace,
            happenings,
            (field.winner, field.ending),
        )
        return Recording(
            rules=self.rules.version,
            a=a,
            b=b,
            winner=field.winner,
            reason=field.ending,
            frames=field.frame,
            digest=sha256(msgspec.json.encode(covered)).hexdigest(),
        )

    def _unknown(self, side: int, first_action: int, text: str) -> int:
        known = self.field.fighters[side].unknown_ids
        shown = actions.showable(text)
        if shown not in known and len(known) >= actions.MAX_UNKNOWN_IDS:
            shown = OTHER_IDS
        if shown not in known:
            known.append(shown)
        action = first_action + known.index(shown)
        self._allowed[side].add(action)
        return action


def _script(me: Combatant) -> Script:
    return Script(
        actions=actions.to_letters(me.actions),
        unknown_ids=tuple(me.unknown_ids),
        forfeit=me.forfeit,
    )
