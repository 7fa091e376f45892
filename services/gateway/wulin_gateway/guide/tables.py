"""The guide's tables, written out from the rule data."""

from collections.abc import Iterable, Sequence
from typing import get_args

from wulin_arena import casting, stages
from wulin_arena.geometry import POINTS
from wulin_arena.maps import TERRAINS, Map
from wulin_arena.ratings import RANKS
from wulin_arena.rulebook import CURRENT
from wulin_arena.skills import STATUSES, Sect
from wulin_names import Names
from wulin_sandbox.house import HOUSE_FIGHTERS
from wulin_schemas.combat import Ending, SkillSheet
from wulin_schemas.conduct import Forfeit, Stumble

_REASONS = {
    "blocked_moves": stages.MOVE_REFUSALS,
    "refused_casts": (*casting.CAST_REFUSALS, *stages.REQUEST_REFUSALS),
    "misses": casting.MISSES,
    "endings": get_args(Ending),
    "faults": (*get_args(Stumble), *get_args(Forfeit)),
}


def tables(names: Names) -> dict[str, str]:
    terrain = [(f"`{each.symbol}`", *_noun(names, "terrain", each.key)) for each in TERRAINS]
    ranks = [(f"`{key}`", names.name("rank", key), rating) for key, rating in RANKS.items()]
    return {
        **{title: _nouns(names, "reason", keys) for title, keys in _REASONS.items()},
        "statuses": _nouns(names, "status", STATUSES),
        "terrain": _table(("Symbol", "Key", "Name", "Rule"), terrain),
        "ranks": _table(("Key", "Name", "From rating"), ranks),
        "sects": "\n\n".join(_sect(names, sect) for sect in CURRENT.sects.values()),
        "maps": "\n\n".join(_map(names, game_map) for game_map in CURRENT.maps.values()),
        "house": ", ".join(f"`{name}`" for name in HOUSE_FIGHTERS),
    }


def _sect(names: Names, sect: Sect) -> str:
    figures = SkillSheet.__struct_fields__
    rows = [
        (
            f"`{skill.key}`",
            names.name("skill", skill.key),
            *(getattr(skill, figure) for figure in figures),
            names.text("skill", skill.key),
        )
        for skill in sect.skills
    ]
    return (
        f"### `{sect.key}`: {names.name('sect', sect.key)}\n\n{names.text('sect', sect.key)}"
        f" Qi starts at {sect.starting_qi} of {sect.max_qi}.\n\n"
        + _table(("Key", "Name", *figures, "Effect"), rows)
    )


def _map(names: Names, game_map: Map) -> str:
    a, b = (POINTS[cell] for cell in game_map.starts)
    key, rows = game_map.key, "\n".join(game_map.rows)
    return (
        f"### `{key}`: {names.name('map', key)}\n\n{names.text('map', key)}"
        f" Side a starts at {a} and side b at {b}.\n\n```text\n{rows}\n```"
    )


def _nouns(names: Names, kind: str, keys: Iterable[str]) -> str:
    return _table(("Key", "Name", "Rule"), [_noun(names, kind, key) for key in keys])


def _noun(names: Names, kind: str, key: str) -> tuple[str, str, str]:
    return f"`{key}`", names.name(kind, key), names.text(kind, key)


def _table(heading: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = (heading, ["---"] * len(heading), *rows)
    return "\n".join(f"| {' | '.join(map(str, cells))} |" for cells in lines)
