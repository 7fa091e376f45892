"""What a fighter is told once, before the match. It never includes the seed."""

import msgspec

from wulin_arena import actions, geometry
from wulin_arena.field import MAX_FRAMES
from wulin_arena.rulebook import CURRENT, Rulebook
from wulin_arena.skills import STATUSES
from wulin_schemas.combat import MapSheet, SectSheet


class MatchInfo(msgspec.Struct, frozen=True, kw_only=True):
    """The map and both sects, and the tables that give meaning to a view's integers.

    `clear_radius` has a pair for each move of the mist: its frame, and the radius from then on.
    """

    map: MapSheet
    me: SectSheet
    enemy: SectSheet
    clear_radius: tuple[tuple[int, int], ...]
    max_frames: int = MAX_FRAMES
    stride: int = geometry.STRIDE
    statuses: tuple[str, ...] = STATUSES
    moves: dict[str, int] = msgspec.field(default_factory=actions.MOVES.copy)
    wait: int = actions.WAIT
    first_skill: int = actions.FIRST_SKILL
    queue_limit: int = actions.QUEUE_LIMIT
    max_id_length: int = actions.MAX_ID_LENGTH


def match_info(map_key: str, my_sect: str, enemy_sect: str, rules: Rulebook = CURRENT) -> MatchInfo:
    radii = rules.clear_radius
    return MatchInfo(
        map=rules.map(map_key).sheet,
        me=rules.sect(my_sect).sheet,
        enemy=rules.sect(enemy_sect).sheet,
        clear_radius=tuple((radii.index(radius), radius) for radius in dict.fromkeys(radii)),
        max_frames=rules.numbers.max_frames,
    )
