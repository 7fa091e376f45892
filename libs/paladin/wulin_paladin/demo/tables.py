"""The tables of data.mkf: shops, enemies, the party's members and spells."""

from collections.abc import Mapping, Sequence

from wulin_paladin.demo import pictures as art
from wulin_paladin.demo.formats import Bitmap, sprite, words

ROLES = 6
_NOBODY = 0xFFFF


def row(size: int, values: Mapping[int, int]) -> bytes:
    return words(values.get(index, 0) for index in range(size))


def enemy(hp: int, exp: int, cash: int, level: int, attack: int) -> bytes:
    animation = dict(enumerate([1, 1, 2, 5, 1]))
    return row(35, animation | {11: hp, 12: exp, 13: cash, 14: level, 21: attack})


def spell(*, effect: int, mp: int, damage: int = 0) -> bytes:
    """With no damage, it is cast on a member."""
    return row(16, {0: effect, 1: 0 if damage else 4, 8: 1, 12: mp, 13: damage})


def rules(
    *,
    shops: Sequence[Sequence[int]],
    enemies: Sequence[bytes],
    teams: Sequence[Sequence[int]],
    roles: Mapping[int, Sequence[int]],
    spells: Sequence[bytes],
    interface: Sequence[Bitmap] = (),
) -> dict[int, bytes]:
    """Enemies count from 1, and the rest from 0. `roles` has each member's value, by row."""
    return {
        0: b"".join(row(9, dict(enumerate(goods))) for goods in shops),
        1: bytes(70) + b"".join(enemies),
        2: b"".join(words([*team, *[_NOBODY] * 5][:5]) for team in teams),
        3: b"".join(row(ROLES, dict(enumerate(roles.get(n, ())))) for n in range(75)),
        4: b"".join(spells),
        5: bytes(12 * 4),  # battlefields
        6: bytes(20),  # spells that come with a level
        9: sprite(interface or art.interface()),
        10: sprite(art.burst(art.WHITE, 16)),
        11: bytes(40),
        12: sprite([art.disc(6, art.GOLD + 15)] * 3),
        13: b"".join(words([70 + 45 * slot, 120 - 15 * slot]) * 5 for slot in range(5)),
        14: words(20 + 10 * level for level in range(100)),
    }
