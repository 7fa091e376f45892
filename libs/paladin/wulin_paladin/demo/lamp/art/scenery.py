"""The tiles of the maps, and the pictures behind battles and menus."""

from collections.abc import Callable
from enum import Enum, auto

from wulin_paladin.demo.formats import Bitmap
from wulin_paladin.demo.lamp.art.canvas import MOSS, SAND, SLATE, VIOLET, WATER, Canvas, noise
from wulin_paladin.demo.pictures import BROWN, GOLD, GREEN, GREY, PINK, RED, WHITE, draw

VARIANTS = 3


class Tile(Enum):
    GRASS = auto()
    EARTH = auto()
    PAVING = auto()
    CAVE = auto()
    SAND = auto()
    PLANKS = auto()
    PLATE = auto()
    DOORWAY = auto()
    WATER = auto()
    CLOUD = auto()
    # These stand up from the ground.
    BAMBOO = auto()
    BLOSSOM = auto()
    PINE = auto()
    ROCK = auto()
    CRYSTAL = auto()
    WALL = auto()

    def number(self, variant: int) -> int:
        return self.value * VARIANTS + variant


STANDING = {Tile.BAMBOO, Tile.BLOSSOM, Tile.PINE, Tile.ROCK, Tile.CRYSTAL, Tile.WALL}


def tiles() -> list[Bitmap]:
    """By number. The first few are the darkness beyond a map."""
    dark = [_diamond(lambda x, y, rim: GREY + 1)] * VARIANTS
    return dark + [
        _standing(tile, variant) if tile in STANDING else _ground(tile, variant)
        for tile in Tile
        for variant in range(VARIANTS)
    ]


def _diamond(paint: Callable[[int, int, int], int]) -> Bitmap:
    def inside(x: int, y: int) -> int | None:
        rim = abs(2 * x - 31) + 4 * abs(y - 7)
        return None if rim > 32 else paint(x, y, rim)

    return draw(32, 15, inside)


def _ground(tile: Tile, variant: int) -> Bitmap:
    def paint(x: int, y: int, rim: int) -> int:
        grain = noise(x + 40 * variant, y, 14)
        speck = (grain == 0) - (grain == 1)
        ripple = noise(x // 5 + 9 * variant, y, 9) == 0
        return {
            Tile.GRASS: MOSS + 10 + speck,
            Tile.EARTH: SAND + 9 + speck,
            Tile.PAVING: SLATE + (9 if rim > 28 else 11 + (variant == 0) + (grain == 0)),
            Tile.CAVE: SLATE + 6 + speck - (rim > 29),
            Tile.SAND: SAND + 14 - (grain < 2) - (rim > 28),
            Tile.PLANKS: BROWN + (7 if (x + 2 * y) // 2 % 4 == 0 else 11 + speck),
            Tile.PLATE: GOLD + (7 if 14 < rim < 21 else 12),
            Tile.DOORWAY: RED + 8 if rim > 24 else SAND + 12 + speck,
            Tile.WATER: WATER + 10 + 2 * ripple,
            Tile.CLOUD: WHITE + 14 - ripple,
        }[tile]

    return _diamond(paint)


def _standing(tile: Tile, variant: int) -> Bitmap:
    """Two tiles high, with its foot in the middle of the lower one."""
    c, lean = Canvas(32, 31), variant - 1
    if tile is Tile.BAMBOO:
        c.ball((16, 23), 14, 7, GREEN + 5, 2)
        for n, (x, foot) in enumerate(((15, 20), (9, 24), (22, 24), (16, 27))):
            top = foot - 13 - noise(n, variant, 5)
            c.box(x, top, x + 2, foot, GREEN + 9 + n)
            c.box(x, foot - 6, x + 2, foot - 5, GREEN + 5)
            c.line((x, top + 2), (x - 4, top + 4 + lean), MOSS + 13)
            c.line((x + 1, top), (x + 5, top + 2 - lean), GREEN + 12)
    elif tile is Tile.BLOSSOM:
        c.box(15, 16, 18, 26, BROWN + 5)
        for at in ((16 + lean, 9), (10, 14), (22, 14 + lean), (16, 15)):
            c.ball(at, 7, 6, PINK + 15 if variant == 0 else GREEN + 9 + variant, 5)
    elif tile is Tile.PINE:
        c.box(15, 20, 18, 27, BROWN + 5)
        for top, wide in ((11, 12), (6, 9), (1 + variant, 6)):
            c.shape(GREEN + 8, (16, top), (16 + wide, top + 11), (16 - wide, top + 11))
            c.shape(GREEN + 5, (16, top), (16 + wide, top + 11), (18, top + 11))
    elif tile is Tile.WALL:
        c.shape(WHITE + 12, (0, 15), (16, 23), (16, 31), (0, 23))
        c.shape(WHITE + 9, (32, 15), (16, 23), (16, 31), (32, 23))
        c.shape(RED + 8, (16, 7), (32, 15), (16, 23), (0, 15))
        c.shape(RED + 10, (16, 9), (28, 15), (16, 21), (4, 15))
    else:
        stone = SAND + 8 if tile is Tile.ROCK else VIOLET + 6
        c.ball((16 + 2 * lean, 20), 13, 9, stone, 5)
        c.ball((13 - 4 * lean, 24), 8, 5.5, stone + 1, 5)
        if tile is Tile.CRYSTAL and variant == 0:
            c.shape(VIOLET + 14, (17, 19), (20, 5), (24, 19))
    return c.plain()


def backdrop(sky: int, land: int) -> bytes:
    """Ranges of hills under a moon, as the bytes of a whole screen."""

    def ridge(x: int, span: int, height: int) -> int:
        left, right = (noise(x // span + n, span, height) for n in (0, 1))
        return left + (right - left) * (x % span) // span

    ridges = [(25 + ridge(x, 37, 35), 55 + ridge(x, 23, 22)) for x in range(320)]

    def paint(x: int, y: int) -> int:
        far, near = ridges[x]
        dither = (x + 2 * y) % 4 * 5
        if y >= 84:
            return land + 5 + (y - 84 + dither) // 32
        if y >= near:
            return land + 4
        if y >= far:
            return sky + 5
        moon = (x - 250) ** 2 + (y - 20) ** 2 < 130
        return SAND + 15 if moon else sky + 7 + (y + dither) // 20

    return bytes(paint(x, y) for y in range(200) for x in range(320))
