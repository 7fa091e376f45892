"""What stands about on the map, and the icons of items."""

from wulin_paladin.demo.formats import Bitmap
from wulin_paladin.demo.lamp.art.canvas import INK, MOSS, SAND, SLATE, VIOLET, WATER, Canvas
from wulin_paladin.demo.pictures import BROWN, CYAN, GOLD, GREEN, GREY, RED, WHITE

ICONS = (
    *("herb", "sword", "vest", "cracker"),
    *("oar", "mallet", "medicine", "key", "sun", "moon", "ember"),
)


def chest(*, opened: bool) -> Bitmap:
    c = Canvas(22, 20)
    c.box(2, 9, 20, 18, BROWN + 10)
    c.box(2, 2 if opened else 5, 20, 10, BROWN + 7 if opened else RED + 10)
    if opened:
        c.box(3, 7, 19, 10, INK)
    for x in (5, 15):
        c.box(x, 10 if opened else 5, x + 2, 18, GOLD + 11)
    c.box(10, 10, 12, 13, GOLD + 15)
    return c.outlined()


def sign() -> Bitmap:
    c = Canvas(20, 28)
    c.box(9, 12, 12, 26, BROWN + 7)
    c.box(2, 2, 18, 14, SAND + 12)
    for x in (5, 9, 13):
        c.box(x, 4, x + 2, 12 - x % 3, BROWN + 4)
    return c.outlined()


def boulder() -> Bitmap:
    c = Canvas(26, 26)
    c.ball((13, 13), 11.5, 11, SLATE + 15, 9)
    c.line((9, 8), (13, 13), SLATE + 8)
    c.line((13, 13), (12, 18), SLATE + 6)
    return c.outlined()


def winch() -> Bitmap:
    c = Canvas(24, 26)
    c.box(3, 5, 6, 24, BROWN + 9)
    c.box(17, 5, 20, 24, BROWN + 7)
    c.ball((11.5, 9), 7, 4.5, SAND + 13, 6)
    c.line((12, 13), (12, 22), SAND + 10)
    c.line((20, 9), (22, 15), GREY + 10, 2)
    return c.outlined()


def gate(bars: int) -> Bitmap:
    c = Canvas(30, 40)
    for x in range(7, 24, 4):
        c.box(x, 10, x + 2, 36, bars + 10)
    c.box(4, 22, 26, 24, bars + 7)
    c.box(3, 8, 6, 38, RED + 11)
    c.box(24, 8, 27, 38, RED + 8)
    c.shape(SLATE + 8, (1, 5), (6, 6), (10, 2), (20, 2), (24, 6), (29, 5), (26, 11), (4, 11))
    return c.outlined()


def bell(metal: int) -> Bitmap:
    c = Canvas(26, 36)
    c.box(2, 3, 4, 34, RED + 10)
    c.box(22, 3, 24, 34, RED + 7)
    c.box(1, 2, 25, 5, RED + 11)
    c.box(12, 5, 14, 9, GREY + 6)
    c.shape(metal + 10, (7.5, 14), (18.5, 14), (20.5, 26), (5.5, 26))
    c.ball((13, 14.5), 5.8, 6.5, metal + 14, 5)
    c.box(6, 23, 20, 24, metal + 6)
    return c.outlined()


def _flame(c: Canvas, x: float, y: float, size: float) -> None:
    c.shape(RED + 15, (x - size, y), (x, y - 2.4 * size), (x + size, y))
    c.ball((x, y), size, size, RED + 15, 0)
    c.ball((x, y), size * 0.6, size * 0.9, GOLD + 15, 0)


def candle() -> Bitmap:
    c = Canvas(12, 24)
    c.box(4, 12, 8, 21, WHITE + 13)
    _flame(c, 6, 9, 3)
    return c.outlined()


def beacon(*, lit: bool) -> Bitmap:
    c = Canvas(30, 58)
    c.box(4, 50, 26, 56, SLATE + 9)
    c.shape(SLATE + 13, (11, 26), (19, 26), (22, 50), (8, 50))
    c.shape(SLATE + 9, (16, 26), (19, 26), (22, 50), (17, 50))
    c.box(5, 24, 25, 28, SLATE + 11)
    c.box(8, 12, 22, 24, RED + 9)
    c.box(10, 13, 20, 24, GOLD + 12 if lit else INK)
    if lit:
        _flame(c, 15, 20, 3)
    c.shape(SLATE + 7, (1, 10), (8, 9), (15, 1), (22, 9), (29, 10), (25, 13), (5, 13))
    return c.outlined()


def boat() -> Bitmap:
    c = Canvas(42, 20)
    c.shape(BROWN + 7, (1, 5), (41, 5), (33, 18), (9, 18))
    c.ball((21, 8), 18, 5.5, BROWN + 13, 2)
    c.ball((21, 8), 14.5, 3.5, BROWN + 9, 0)
    return c.outlined()


def pad() -> Bitmap:
    c = Canvas(28, 16)
    for radius, colour in ((13, CYAN + 13), (10, WATER + 6), (7, WHITE + 15), (4, CYAN + 11)):
        c.ball((14, 8), radius, radius / 2, colour, 0)
    return c.plain()


def statue(disc: int | None) -> Bitmap:
    c = Canvas(22, 38)
    c.box(3, 30, 19, 36, SLATE + 9)
    c.shape(SLATE + 12, (7, 10), (15, 10), (17, 30), (5, 30))
    c.ball((11, 7), 4.5, 5, SLATE + 14)
    c.ball((11, 19), 5, 5, SLATE + 3 if disc is None else disc + 15, 3)
    return c.outlined()


def mist() -> Bitmap:
    c = Canvas(34, 38)
    for at in ((17, 9), (10, 16), (24, 17), (9, 27), (25, 28), (17, 22), (17, 30)):
        c.ball(at, 8, 7, VIOLET + 14, 6)
    return c.plain()


def spring() -> Bitmap:
    c = Canvas(28, 18)
    c.ball((14, 10), 12.5, 6.5, SLATE + 12, 6)
    c.ball((14, 8), 9.5, 3.5, WATER + 15)
    return c.outlined()


def orders() -> list[Bitmap]:
    """Attack, spell, joint spell, and the rest."""
    attack, spell, joint, rest = drawn = [Canvas(26, 26) for _ in range(4)]
    for c, ramp in zip(drawn, (RED, WATER, VIOLET, MOSS), strict=True):
        c.ball((13, 13), 12, 12, ramp + 11)
    attack.line((7, 19), (19, 7), WHITE + 15, 2)
    attack.line((7, 14), (12, 19), GOLD + 15, 2)
    _flame(spell, 13, 16, 4.5)
    for x in (9, 17):
        _flame(joint, x, 16, 3.5)
    for x in (7, 13, 19):
        rest.ball((x, 13), 2, 2, WHITE + 15, 0)
    return [c.outlined() for c in drawn]


def icons() -> dict[str, Bitmap]:
    drawn = {name: Canvas(20, 20, 2) for name in ICONS}
    for at in ((6, 7), (13, 6), (11, 11)):
        drawn["herb"].line((8, 18), at, MOSS + 9)
        drawn["herb"].ball(at, 3.5, 2.5, GREEN + 14)
    drawn["sword"].line((6, 14), (17, 3), WHITE + 14, 2)
    drawn["sword"].line((4, 11), (9, 16), GOLD + 13, 1.5)
    drawn["sword"].line((6, 14), (3, 17), RED + 10, 2)
    drawn["vest"].shape(BROWN + 12, (2, 5), (8, 2), (10, 6), (12, 2), (18, 5), (15, 18), (5, 18))
    drawn["cracker"].line((6, 15), (12, 7), RED + 13, 5)
    drawn["cracker"].line((14, 5), (17, 2), GOLD + 15)
    drawn["oar"].line((17, 2), (7, 13), BROWN + 12, 1.5)
    drawn["oar"].line((8, 12), (4, 16), BROWN + 14, 4)
    drawn["mallet"].line((4, 17), (12, 7), BROWN + 11, 1.5)
    drawn["mallet"].ball((13, 6), 4.5, 4.5, RED + 13)
    drawn["medicine"].ball((10, 13), 5.5, 5.5, GOLD + 13)
    drawn["medicine"].ball((10, 5.5), 3.5, 3.5, GOLD + 14)
    drawn["key"].line((8, 8), (16, 16), GOLD + 11, 2)
    drawn["key"].line((14, 14), (11, 17), GOLD + 11, 2)
    drawn["key"].ball((6, 6), 4, 4, GOLD + 14)
    for name, metal in (("sun", GOLD), ("moon", WHITE)):
        drawn[name].ball((10, 10), 8.5, 8.5, BROWN + 10)
        drawn[name].ball((10, 10), 6.5, 6.5, metal + 15)
    _flame(drawn["ember"], 10, 13, 5)
    return {name: canvas.outlined() for name, canvas in drawn.items()}
