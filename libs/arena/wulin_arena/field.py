"""The state of a match. Every timer is the frame at which it ends, so none has to be ticked."""

from hashlib import shake_128

from wulin_arena.actions import IDLE
from wulin_arena.geometry import between
from wulin_arena.maps import Map
from wulin_arena.numbers import NUMBERS, Numbers
from wulin_arena.skills import STATUSES, Sect
from wulin_schemas.combat import Ending, Happening, Side

MAX_FRAMES = NUMBERS.max_frames
DICE_PER_FRAME = 3  # the coin, then each side's damage roll
NOT_CASTING = -1


class Combatant:
    """One side's body and queue. The queue is the part of `actions` from `cursor` on."""

    __slots__ = (
        "action", "actions", "casting", "cell", "cursor", "damage_dealt", "die", "forfeit",
        "free_at", "hp", "lands_at", "mark", "mist_damage", "poison_damage", "qi", "ready_at",
        "sect", "side", "status_until", "unknown_ids",
    )  # fmt: skip

    def __init__(self, side: Side, sect: Sect, cell: int) -> None:
        self.side = side
        self.die = 1 if side == "a" else 2
        self.sect = sect
        self.cell = cell
        self.hp = sect.max_hp
        self.qi = sect.starting_qi
        self.free_at = 0
        self.ready_at = [0] * len(sect.skills)
        self.status_until = [0] * len(STATUSES)

        self.action = IDLE  # the step or rest that it takes in this frame
        self.casting = NOT_CASTING  # a skill's slot
        self.lands_at = NOT_CASTING
        self.mark = cell

        self.actions = bytearray()
        self.cursor = 0
        self.unknown_ids: list[str] = []
        self.forfeit: str | None = None

        self.damage_dealt = 0
        self.poison_damage = 0
        self.mist_damage = 0


class Field:
    """Both fighters, the ground under them, and all that has happened so far.

    `revision` grows whenever a cooldown, status, wind-up or raised wall is set.
    """

    __slots__ = (
        "a", "b", "centre", "clear_radius", "dice", "ending", "fighters", "frame", "happenings",
        "map", "numbers", "orders", "revision", "terrain", "walls_until", "winner",
    )  # fmt: skip

    def __init__(
        self,
        seed: int,
        map_: Map,
        sect_a: Sect,
        sect_b: Sect,
        numbers: Numbers = NUMBERS,
        clear_radius: tuple[int, ...] = (),
    ) -> None:
        self.numbers = numbers
        self.clear_radius = clear_radius or numbers.clear_radius()
        a = self.a = Combatant("a", sect_a, map_.starts[0])
        b = self.b = Combatant("b", sect_b, map_.starts[1])
        self.fighters = (a, b)
        self.orders = (((a, b), (b, a)), ((b, a), (a, b)))
        self.map = map_
        self.terrain = map_.terrain
        self.centre = map_.centre
        self.walls_until: dict[int, int] = {}
        # A frame's dice depend on the seed and the frame alone, whatever the fighters do.
        self.dice = shake_128(b"wulin dice %d" % seed).digest(numbers.max_frames * DICE_PER_FRAME)
        self.frame = 0
        self.revision = 0
        self.happenings: list[Happening] = []
        self.ending: Ending | None = None
        self.winner: Side | None = None

    def obstacle(self, cell: int) -> str | None:
        """The reason why nobody can step onto `cell`, if there is one."""
        if self.terrain[cell].blocks_steps:
            return "wall"
        if cell == self.a.cell or cell == self.b.cell:
            return "occupied"
        if cell in self.walls_until and self.walls_until[cell] > self.frame:
            return "raised_wall"
        return None

    def terrain_hides(self, origin: int, target: int) -> bool:
        terrain = self.terrain
        return any(terrain[origin + offset].blocks_sight for offset in between(target - origin))

    def raised_wall_hides(self, origin: int, target: int) -> bool:
        line = between(target - origin)
        return any(
            until > self.frame and cell - origin in line for cell, until in self.walls_until.items()
        )
