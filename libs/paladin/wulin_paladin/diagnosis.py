"""Signs that a player is getting nowhere, and the milestones that show it is not."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from wulin_paladin.commands import fold
from wulin_paladin.scoring import goals
from wulin_schemas.ids import derive_id
from wulin_schemas.playthrough import CommandPlayed, Loop, Stall
from wulin_schemas.problems import Refusal

LONGEST_LOOP = 8
LOOP_ROUNDS = 3
STALL_COMMANDS = 30


class Mark(NamedTuple):
    """All that is kept of one command."""

    signature: str
    scene: int
    broke_ground: bool


def signature(played: CommandPlayed) -> str:
    heard = played.dialog.content_hash if played.dialog else ""
    return derive_id(fold(played.command).casefold(), played.situation, heard)[:12]


def achievements(played: CommandPlayed) -> list[str]:
    """The first time that one of these turns up in a playthrough, it is progress."""
    heard = [f"dialog:{played.dialog.content_hash}"] if played.dialog else []
    return [*goals(played), *heard]


def parse_milestone(text: str) -> tuple[str, str]:
    """`boss=battle:1` gives its label, and the achievement that reaches it."""
    label, _, goal = fold(text).rpartition("=")
    kind, _, which = (part.strip() for part in goal.casefold().partition(":"))
    if kind in ("scene", "battle") and which.isdecimal() and len(which) < 6:
        which = str(int(which))
    elif kind != "item" or not which:
        detail = (
            f"{text!r} is no milestone. Write scene:2, item:NAME, battle:1 or LABEL=any of them."
        )
        raise Refusal("bad_milestone", detail)
    return label.strip() or goal, f"{kind}:{which}"


def loops(marks: Sequence[Mark]) -> Iterator[Loop]:
    signatures = [mark.signature for mark in marks]
    start = 0
    while start < len(signatures):
        for period in range(1, LONGEST_LOOP + 1):
            end = start + period
            while end < len(signatures) and signatures[end] == signatures[end - period]:
                end += 1
            if end - start >= period * LOOP_ROUNDS:
                yield Loop(first=start + 1, last=end, period=period)
                start = end
                break
        else:
            start += 1


def stalls(marks: Sequence[Mark]) -> Iterator[Stall]:
    for broke_ground, group in groupby(enumerate(marks, 1), key=lambda pair: pair[1].broke_ground):
        run = list(group)
        if not broke_ground and len(run) >= STALL_COMMANDS:
            yield Stall(first=run[0][0], last=run[-1][0], scene=run[-1][1].scene)
