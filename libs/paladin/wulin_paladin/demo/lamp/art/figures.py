"""People and beasts. Each is drawn looking to the left."""

from collections.abc import Callable
from typing import NamedTuple

from wulin_paladin.demo.formats import Bitmap
from wulin_paladin.demo.lamp.art.canvas import INK, SAND, SLATE, VIOLET, Canvas, mirrored
from wulin_paladin.demo.pictures import BROWN, CYAN, GOLD, GREY, RED, SKIN, WHITE

_STRIDES = (0, 1, -1)


class Dress(NamedTuple):
    robe: int
    sash: int
    hair: int = GREY + 4
    hat: bool = False
    beard: bool = False
    long_hair: bool = False


def person(dress: Dress, *, behind: bool = False, stride: int = 0, scale: int = 1) -> Bitmap:
    c, robe = Canvas(22, 36, scale), dress.robe
    c.box(8 - stride, 31, 11 - stride, 34 + stride, GREY + 3)
    c.box(12 + stride, 31, 15 + stride, 34 - stride, GREY + 3)
    c.shape(robe + 12, (8, 14), (14, 14), (17, 32), (5, 32))
    c.shape(robe + 9, (12, 14), (14, 14), (17, 32), (13, 32))
    c.box(7, 21, 16, 23, dress.sash + 12)
    for x, swing, shade in ((5.5, stride, 14), (16.5, -stride, 11)):
        c.ball((x, 25 + swing), 1.4, 1.4, SKIN + 14, 0)
        c.ball((x, 20 + swing), 2.5, 5, robe + shade)
    if dress.long_hair:
        c.ball((11 if behind else 14.5, 14), 3.5 if behind else 2, 7, dress.hair, 2)
    c.ball((11, 9), 5.5, 5.5, dress.hair, 2)
    c.ball((12, 3.2), 2.2, 2, dress.hair, 2)
    c.box(10, 4, 14, 5, dress.sash + 13)
    if not behind:
        c.line((8.5, 15), (11, 19), WHITE + 14)
        c.line((13.5, 15), (11, 19), WHITE + 14)
        c.ball((10, 11), 4.2, 3.8, SKIN + 15, 3)
        c.box(7, 10, 8, 12, INK)
        c.box(11, 10, 12, 12, INK)
        if dress.beard:
            c.shape(WHITE + 14, (7, 13), (13, 13), (9.5, 20))
    if dress.hat:
        c.shape(SAND + 12, (11, 1), (21, 9), (1, 9))
        c.shape(SAND + 9, (11, 1), (21, 9), (14, 9))
    return c.outlined()


def walker(dress: Dress) -> list[Bitmap]:
    """Three frames for each of south, west, north and east."""
    south = [person(dress, stride=stride) for stride in _STRIDES]
    west = [person(dress, behind=True, stride=stride) for stride in _STRIDES]
    return [*south, *west, *map(mirrored, west), *map(mirrored, south)]


def fighter(dress: Dress) -> list[Bitmap]:
    """The engine's eleven poses, of which the third is the fallen one."""
    ready, lunge = (person(dress, behind=True, stride=stride, scale=2) for stride in (0, 1))
    return [ready, ready, list(zip(*ready, strict=True)), *[ready] * 4, *[lunge] * 4]


def portrait(dress: Dress) -> Bitmap:
    return person(dress, scale=3)[:66]


def wolf(stride: int, scale: int) -> Bitmap:
    c = Canvas(30, 24, scale)
    for x, swing in ((10, stride), (13, -stride), (20, stride), (23, -stride)):
        c.line((x, 15), (x + swing, 21.5), SLATE + 7, 2)
    c.line((24, 12), (27.5, 6 + stride), SLATE + 9, 2.5)
    c.ball((17, 13), 9, 4.5, SLATE + 12, 6)
    c.shape(SLATE + 9, (5, 7), (6, 1), (9, 6))
    c.shape(SLATE + 8, (9, 6), (11, 1), (13, 8))
    c.ball((8.5, 9.5), 5, 4.5, SLATE + 14)
    c.ball((4.5, 12), 3.5, 2, WHITE + 13)
    c.box(1, 11, 3, 12, INK)
    c.box(6, 8, 8, 9, RED + 15)
    return c.outlined()


def spider(stride: int, scale: int) -> Bitmap:
    c = Canvas(30, 22, scale)
    for n, foot in enumerate((2, 7, 22, 27)):
        knee = (foot + (2 if foot < 15 else -2), 7 + n % 2 * 3 + stride)
        c.line((14, 13), knee, BROWN + 8)
        c.line(knee, (foot, 20), BROWN + 10)
    c.ball((17, 10), 7, 6.5, VIOLET + 11, 7)
    c.shape(GOLD + 13, (17, 5), (20, 9), (17, 13), (14, 9))
    c.ball((10.5, 14.5), 4, 3.5, VIOLET + 8)
    c.box(8, 13, 9, 15, RED + 15)
    c.box(11, 13, 12, 15, RED + 15)
    return c.outlined()


def wisp(stride: int, scale: int) -> Bitmap:
    c = Canvas(22, 30, scale)
    c.shape(CYAN + 10, (4, 15), (6, 6), (9, 9), (12 + 2 * stride, 1), (15, 9), (17, 6), (18, 15))
    c.ball((11, 16), 7.2, 7, CYAN + 12)
    c.ball((10.5, 16), 4.5, 4.5, WHITE + 15, 2)
    c.box(7, 14, 9, 17, INK)
    c.box(11, 14, 13, 17, INK)
    return c.outlined()


def serpent(stride: int, scale: int) -> Bitmap:
    c = Canvas(48, 48, scale)
    c.shape(RED + 10, (38, 40), (46, 27 + stride), (45, 41))
    c.ball((26, 40), 18, 6.5, VIOLET + 10, 7)
    c.ball((26, 34), 13, 5.5, VIOLET + 12, 7)
    for x, y in ((27, 30), (30, 26), (31, 22), (30, 18), (27, 14), (23, 12)):
        c.shape(RED + 12, (x + 2, y - 4), (x + 9, y - 4), (x + 4, y + 2))
        c.ball((x, y), 5, 4.5, VIOLET + 13, 6)
        c.ball((x - 2.5, y + 2), 2, 1.5, SAND + 14, 2)
    c.line((18, 8), (24, 2), GOLD + 14, 1.5)
    c.line((15, 7), (17, 2), GOLD + 12, 1.5)
    c.shape(RED + 9, (5, 13), (16, 12), (15, 17), (6, 18 + stride))
    c.ball((16, 11), 7, 5, VIOLET + 15, 6)
    c.ball((9, 11.5), 6, 2.8, VIOLET + 15)
    c.shape(WHITE + 15, (6, 13.5), (8.5, 13.5), (7, 17))
    c.ball((14, 9.5), 2, 1.4, GOLD + 15, 0)
    c.box(13, 8.5, 14, 11, INK)
    return c.outlined()


Beast = Callable[[int, int], Bitmap]


def prowler(beast: Beast) -> list[Bitmap]:
    left = [beast(stride, 1) for stride in _STRIDES]
    return left * 2 + [mirrored(frame) for frame in left] * 2


def foe(beast: Beast) -> list[Bitmap]:
    """It looks to the right, where the party stands."""
    return [mirrored(beast(stride, 2)) for stride in (0, 1)] * 2
