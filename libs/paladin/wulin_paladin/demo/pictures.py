"""The adventure's art: plain shapes in a palette of sixteen ramps of sixteen shades."""

from collections.abc import Callable

from wulin_paladin.demo.formats import Bitmap

GREY, RED, GOLD, GREEN, WHITE, BROWN, BLUE, PINK, CYAN, SKIN = range(0, 0xA0, 0x10)

_BRIGHTEST = [
    *[(52, 52, 56), (63, 18, 14), (63, 56, 16), (22, 52, 24), (63, 63, 63), (48, 34, 18)],
    *[(20, 34, 63), (63, 34, 46), (20, 60, 60), (63, 50, 40), *[(56, 52, 44)] * 5, (63, 62, 20)],
]
# Three columns by five rows: each octal digit is a row.
_NUMERALS = [
    0o75557,
    0o26227,
    0o71747,
    0o71717,
    0o55711,
    0o74717,
    0o74757,
    0o71111,
    0o75757,
    0o75717,
]


def palette() -> bytes:
    return bytes(part * shade // 15 for rgb in _BRIGHTEST for shade in range(16) for part in rgb)


def draw(width: int, height: int, paint: Callable[[int, int], int | None]) -> Bitmap:
    return [[paint(x, y) for x in range(width)] for y in range(height)]


def panel(width: int, height: int, colour: int) -> Bitmap:
    return draw(width, height, lambda x, y: colour)


def disc(size: int, colour: int) -> Bitmap:
    def paint(x: int, y: int) -> int | None:
        return colour if (2 * x + 1 - size) ** 2 + (2 * y + 1 - size) ** 2 <= size**2 else None

    return draw(size, size, paint)


def tile(colour: int) -> Bitmap:
    def paint(x: int, y: int) -> int | None:
        distance = abs(2 * x - 31) + 4 * abs(y - 7)
        return None if distance > 32 else colour - (distance > 27)

    return draw(32, 15, paint)


def figure(robe: int, eye_x: int | None = 6, scale: int = 1) -> Bitmap:
    def paint(column: int, row: int) -> int | None:
        x, y = column // scale, row // scale
        if y >= 10:
            return robe + 14 - y // 5 if abs(x - 8) <= y // 4 + 1 else None
        if (x - 8) ** 2 + (y - 5) ** 2 > 20:
            return None
        return GREY + 2 if y < 4 or eye_x is None or (x, y) == (eye_x, 5) else SKIN + 14

    return draw(17 * scale, 30 * scale, paint)


def walker(robe: int) -> list[Bitmap]:
    """Three frames for each of south, west, north and east."""
    return [figure(robe, eye_x) for eye_x in (6, None, None, 10) for _ in range(3)]


def burst(colour: int, frames: int) -> list[Bitmap]:
    return [disc(8 + 2 * frame, colour + 15 - frame // 3) for frame in range(frames)]


def numeral(digit: int, colour: int) -> Bitmap:
    def paint(x: int, y: int) -> int | None:
        lit = x < 3 and _NUMERALS[digit] >> (14 - 3 * y - x) & 1
        return colour + 15 if lit else None

    return draw(6, 5, paint)


def interface() -> list[Bitmap]:
    """The frames of the engine's menus, by the numbers at which it looks for them."""
    frames = dict.fromkeys(range(71), disc(6, WHITE + 15))
    for first, colour in ((0, BROWN), (9, BLUE)):
        frames |= {first + part: panel(16, 18, colour + 4 - (part == 4)) for part in range(9)}
    for first, colour in ((19, GOLD), (29, BLUE), (56, CYAN)):
        frames |= {first + digit: numeral(digit, colour) for digit in range(10)}
    frames |= {40 + n: disc(26, ramp + 12) for n, ramp in enumerate((RED, BLUE, PINK, GREEN))}
    frames |= {44 + n: panel(width, 34, BROWN + 11) for n, width in enumerate((8, 16, 8))}
    frames |= {48: disc(24, BLUE + 12), 49: disc(24, PINK + 12)}
    frames |= {18: panel(74, 34, BROWN + 4), 70: panel(64, 64, BROWN + 6)}
    frames[39] = draw(4, 8, lambda x, y: WHITE + 15 if x == 3 - y // 2 else None)
    return list(frames.values())
