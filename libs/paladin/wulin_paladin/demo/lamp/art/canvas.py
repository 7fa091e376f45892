"""A palette, and shapes to draw with. A colour is a ramp plus a shade from 0 to 15."""

from math import hypot

from wulin_paladin.demo import pictures
from wulin_paladin.demo.formats import Bitmap

MOSS, WATER, SAND, SLATE, VIOLET = range(0xA0, 0xF0, 0x10)
INK = pictures.GREY + 1

Point = tuple[float, float]


def palette() -> bytes:
    """The first adventure's, with five more ramps in its spare places."""
    brightest = [(38, 50, 26), (24, 44, 56), (62, 54, 38), (42, 46, 56), (46, 32, 60)]
    added = bytes(part * shade // 15 for rgb in brightest for shade in range(16) for part in rgb)
    return pictures.palette()[: 3 * MOSS] + added + pictures.palette()[3 * 0xF0 :]


def noise(x: int, y: int, kinds: int) -> int:
    """A number below `kinds` that looks random, and depends on the place alone."""
    mixed = (x * 374761393 + y * 668265263) & 0xFFFFFFFF
    return ((mixed ^ mixed >> 13) * 1274126177 >> 16 & 0xFFFF) % kinds


class Canvas:
    """Sizes are in units of `scale` pixels, so that one drawing serves the map and the battle."""

    def __init__(self, width: int, height: int, scale: int = 1) -> None:
        self._scale = scale
        row: list[int | None] = [None] * (width * scale)
        self._rows = [row.copy() for _ in range(height * scale)]

    def _pixels(
        self, left: float, top: float, right: float, bottom: float
    ) -> list[tuple[int, int, float, float]]:
        """Those of a rectangle, each with its middle in units."""
        k, rows = self._scale, self._rows
        across = range(max(int(left * k), 0), min(int(right * k) + 1, len(rows[0])))
        down = range(max(int(top * k), 0), min(int(bottom * k) + 1, len(rows)))
        return [(x, y, (x + 0.5) / k, (y + 0.5) / k) for y in down for x in across]

    def box(self, left: float, top: float, right: float, bottom: float, colour: int) -> None:
        for x, y, u, v in self._pixels(left, top, right, bottom):
            if left <= u < right and top <= v < bottom:
                self._rows[y][x] = colour

    def ball(self, at: Point, wide: float, high: float, colour: int, relief: int = 4) -> None:
        """An oval with these radii, lit from the upper left."""
        cx, cy = at
        for x, y, u, v in self._pixels(cx - wide, cy - high, cx + wide, cy + high):
            dx, dy = (u - cx) / wide, (v - cy) / high
            if dx * dx + dy * dy <= 1:
                shadow = int(relief * hypot(dx + 0.4, dy + 0.5) / 1.5)
                self._rows[y][x] = colour - min(shadow, colour & 15)

    def shape(self, colour: int, *corners: Point) -> None:
        xs, ys = [x for x, _ in corners], [y for _, y in corners]
        edges = list(zip(corners, (*corners[1:], corners[0]), strict=True))
        for x, y, u, v in self._pixels(min(xs), min(ys), max(xs), max(ys)):
            crossings = sum(
                (ay > v) != (by > v) and u < ax + (v - ay) * (bx - ax) / (by - ay)
                for (ax, ay), (bx, by) in edges
            )
            if crossings % 2:
                self._rows[y][x] = colour

    def line(self, start: Point, end: Point, colour: int, width: float = 1) -> None:
        (ax, ay), (bx, by), half = start, end, width / 2
        steps = int(max(abs(bx - ax), abs(by - ay)) * self._scale) + 1
        for step in range(steps + 1):
            x, y = ax + (bx - ax) * step / steps, ay + (by - ay) * step / steps
            self.box(x - half, y - half, x + half, y + half, colour)

    def plain(self) -> Bitmap:
        return self._rows

    def outlined(self) -> Bitmap:
        rows = self._rows
        drawn = {(x, y) for y, row in enumerate(rows) for x, pixel in enumerate(row) if pixel}

        def paint(x: int, y: int) -> int | None:
            beside = not drawn.isdisjoint([(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)])
            return rows[y][x] or (INK if beside else None)

        return pictures.draw(len(rows[0]), len(rows), paint)


def mirrored(bitmap: Bitmap) -> Bitmap:
    return [row[::-1] for row in bitmap]
