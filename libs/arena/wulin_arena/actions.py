"""Actions as small integers, and as the letters that stand for them in a recording."""

import string

from wulin_arena.geometry import COMPASS

QUEUE_LIMIT = 8
MAX_UNKNOWN_IDS = 8
MAX_ID_LENGTH = 32

IDLE = 0  # the fighter was called and asked for nothing
WAIT = 1
MOVES = {name: code for code, name in enumerate([*COMPASS, "toward_enemy", "away_from_enemy"], 2)}
TOWARD_ENEMY = MOVES["toward_enemy"]
AWAY_FROM_ENEMY = MOVES["away_from_enemy"]
FIRST_SKILL = 12  # plus the skill's slot in its sect
QUEUE_FULL = 20  # precedes the actions that were kept of too many, and takes no time
UNKNOWN_SKILL = 24  # plus the place of the id among the fighter's unknown ids
UNKNOWN_DIRECTION = 36  # likewise

_LETTERS = (string.digits + string.ascii_letters).encode()
_CODES = bytes(range(len(_LETTERS)))
_TO_LETTERS = bytes.maketrans(_CODES, _LETTERS)
_TO_CODES = bytes.maketrans(_LETTERS, _CODES)


def to_letters(actions: bytearray) -> str:
    return actions.translate(_TO_LETTERS).decode()


def from_letters(letters: str) -> bytes:
    return letters.encode().translate(_TO_CODES)


def showable(unknown_id: str) -> str:
    """A fighter's text, cut short and without control characters: it is about to be public."""
    return "".join(char if char.isprintable() else "?" for char in unknown_id[:MAX_ID_LENGTH])
