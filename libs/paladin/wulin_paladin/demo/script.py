"""An assembler for the engine's script language."""

from collections.abc import Mapping, Sequence
from enum import IntEnum
from typing import NamedTuple

from wulin_paladin.demo.formats import words

SELF = 0xFFFF


class Op(IntEnum):
    END = 0x00
    END_AND_GO_ON_NEXT_TIME = 0x01
    JUMP = 0x03
    REDRAW = 0x05
    BATTLE = 0x07
    IDLE = 0x09
    ASK = 0x0A
    STEP_SOUTH = 0x0B
    STEP_NORTH = 0x0D
    EQUIPMENT_BONUS = 0x17
    EQUIP = 0x18
    HEAL = 0x1B
    GIVE_CASH = 0x1E
    GIVE = 0x1F
    HURT_ENEMY = 0x21
    SET_TRIGGER = 0x25
    BUY = 0x26
    SELL = 0x27
    SPEECH = 0x3D
    POP_UP = 0x3E
    PLACE_PARTY = 0x46
    SET_STATE = 0x49
    BATTLEFIELD = 0x4A
    RELOAD = 0x4E
    FADE_OUT = 0x50
    SCENE = 0x59
    PARTY = 0x75
    UNLESS_FACING = 0x81
    SAY = 0xFFFF


Row = tuple[int | str, ...]
"""An operation and its operands. A string operand names a script, or is the text that SAY says."""


class Assembled(NamedTuple):
    code: bytes
    addresses: dict[str, int]
    messages: list[str]


def say(speaker: str, *lines: str) -> list[Row]:
    return [(Op.SPEECH,), (Op.SAY, f"{speaker}："), *[(Op.SAY, line) for line in lines]]


def notice(text: str) -> list[Row]:
    return [(Op.POP_UP,), (Op.SAY, text)]


def assemble(scripts: Mapping[str, Sequence[Row]]) -> Assembled:
    # Address 0 means "no script".
    addresses = {"": 0}
    rows: list[Row] = [(Op.END,)]
    for name, script in scripts.items():
        addresses[name] = len(rows)
        rows += [*script, (Op.END,)]
    messages: list[str] = []
    code = b""
    for row in rows:
        if row[0] == Op.SAY:
            values = [Op.SAY, len(messages)]
            messages.append(str(row[1]))
        else:
            values = [addresses[part] if isinstance(part, str) else part for part in row]
        code += words([*values, 0, 0, 0][:4])
    return Assembled(code, addresses, messages)
