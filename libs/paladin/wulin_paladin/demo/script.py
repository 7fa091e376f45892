"""An assembler for the engine's script language."""

from collections.abc import Mapping, Sequence
from enum import IntEnum
from typing import NamedTuple

from wulin_paladin.demo.formats import words

SELF = 0xFFFF


class Op(IntEnum):
    """Those that have no name here may be written as numbers."""

    END = 0x00
    END_AND_GO_ON_NEXT_TIME = 0x01
    END_AND_NEXT_TIME = 0x02
    JUMP = 0x03
    CALL = 0x04
    REDRAW = 0x05
    MAYBE_JUMP = 0x06
    BATTLE = 0x07
    NEXT_TIME_FROM_HERE = 0x08
    IDLE = 0x09
    ASK = 0x0A
    STEP_SOUTH = 0x0B
    STEP_WEST = 0x0C
    STEP_NORTH = 0x0D
    STEP_EAST = 0x0E
    WALK_TO = 0x10
    PLACE_BY_PARTY = 0x12
    PLACE = 0x13
    SET_FRAME = 0x14
    TURN_PARTY = 0x15
    SET_POSE = 0x16
    EQUIPMENT_BONUS = 0x17
    EQUIP = 0x18
    RAISE_STAT = 0x19
    HEAL = 0x1B
    RESTORE_MP = 0x1C
    RESTORE = 0x1D
    GIVE_CASH = 0x1E
    GIVE = 0x1F
    TAKE = 0x20
    HURT_ENEMY = 0x21
    REVIVE = 0x22
    SET_HABIT = 0x24
    SET_TRIGGER = 0x25
    BUY = 0x26
    SELL = 0x27
    POISON = 0x29
    SET_STATUS = 0x2D
    SHAKE = 0x35
    TELEPORT = 0x38
    NARRATION = 0x3B
    SPEECH_ABOVE = 0x3C
    SPEECH = 0x3D
    POP_UP = 0x3E
    SET_TRIGGER_MODE = 0x40
    FAIL = 0x41
    RIDE = 0x44
    PLACE_PARTY = 0x46
    SOUND = 0x47
    SET_STATE = 0x49
    BATTLEFIELD = 0x4A
    PAUSE_EVENT = 0x4B
    CHASE = 0x4C
    WAIT_FOR_KEY = 0x4D
    RELOAD = 0x4E
    FADE_TO_RED = 0x4F
    FADE_OUT = 0x50
    FADE_IN = 0x51
    VANISH = 0x52
    TEACH = 0x55
    UNLESS_HOLDING = 0x58
    SCENE = 0x59
    IF_ENEMY_HP_OVER = 0x64
    SET_SCENE_SCRIPTS = 0x6D
    STEP_PARTY = 0x6E
    WALK_PARTY = 0x70
    PARTY = 0x75
    IF_IN_PARTY = 0x79
    MOVE = 0x7D
    UNLESS_FACING = 0x81
    UNLESS_NEAR = 0x83
    DELAY = 0x85
    ANIMATE = 0x87
    AUTO_BATTLE = 0x8A
    NEW_PAGE = 0x8E
    IF_STATE = 0x94
    IF_SCENE = 0x95
    SET_MAP = 0x99
    SET_STATES = 0x9A
    THE_END = 0xA0
    SAY = 0xFFFF


Row = tuple[int | str, ...]
"""An operation and its operands. A string names a script or an event, or is the text of SAY."""

Script = Sequence[Row | str]
"""A string among the rows names the row after it."""


class Assembled(NamedTuple):
    code: bytes
    addresses: dict[str, int]
    messages: list[str]


def say(speaker: str, *lines: str, face: int = 0) -> list[Row]:
    return [(Op.SPEECH, face), (Op.SAY, f"{speaker}："), *[(Op.SAY, line) for line in lines]]


def notice(text: str) -> list[Row]:
    return [(Op.POP_UP,), (Op.SAY, text)]


def assemble(scripts: Mapping[str, Script], events: Mapping[str, int] | None = None) -> Assembled:
    """`events` gives the numbers of those that have names."""
    # Address 0 means "no script".
    addresses = {"": 0}
    events = events or {}
    rows: list[Row] = [(Op.END,)]
    for name, script in scripts.items():
        for row in (name, *script, (Op.END,)):
            if not isinstance(row, str):
                rows.append(row)
            elif row in addresses or row in events:
                raise ValueError(f"Two things are named {row!r}.")
            else:
                addresses[row] = len(rows)
    numbers = {**addresses, **events}
    messages: list[str] = []
    code = []
    for row in rows:
        if row[0] == Op.SAY:
            values = [Op.SAY, len(messages)]
            messages.append(str(row[1]))
        else:
            values = [numbers[part] if isinstance(part, str) else part for part in row]
        code.append(words([*values, 0, 0, 0][:4]))
    return Assembled(b"".join(code), addresses, messages)
