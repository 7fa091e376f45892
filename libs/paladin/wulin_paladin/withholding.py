"""A command and its reply for a reader who may not be shown the game's own words.

Both are built again from the parts that are known to be safe, so a new field stays hidden.
"""

import re

from wulin_paladin.commands import FORMS, fold
from wulin_paladin.geometry import FACINGS
from wulin_paladin.wire import KEYS
from wulin_schemas.paladin import MemberView, Observation, Reply

HIDDEN = "…"

_OUR_WORDS = {
    *(word for form in FORMS for word in re.findall(r"[a-z][a-z-]*", form.usage)),
    *(facing.name.lower() for facing in FACINGS),
    *KEYS,
}


def command(line: str) -> str:
    """`use 止血草 on 3` is `use … on 3`."""
    shown: list[str] = []
    for word in fold(line).lower().split():
        if word in _OUR_WORDS or re.fullmatch(r"-?[0-9]{1,5},?", word):
            shown.append(word)
        elif shown[-1:] != [HIDDEN]:
            shown.append(HIDDEN)
    return " ".join(shown)


def reply(given: Reply) -> Reply:
    seen = given.observation
    return Reply(
        status=given.status,
        reason=given.reason,
        number=given.number,
        progress=given.progress,
        observation=_observation(seen) if seen else None,
    )


def _observation(seen: Observation) -> Observation:
    return Observation(
        mode=seen.mode,
        scene=seen.scene,
        position=seen.position,
        facing=seen.facing,
        party=tuple(
            MemberView(name=str(number), hp=member.hp, mp=member.mp)
            for number, member in enumerate(seen.party, 1)
        ),
        cash=seen.cash,
        actions=(),
    )
