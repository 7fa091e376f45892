"""The containers of the DOS data layout. Everything is little-endian."""

import struct
from collections.abc import Iterable, Sequence
from itertools import accumulate, groupby

Bitmap = Sequence[Sequence[int | None]]
"""Rows of palette indices; None is transparent."""

BLOCK_BYTES = 0x4000


def words(values: Iterable[int]) -> bytes:
    return b"".join(struct.pack("<H", value & 0xFFFF) for value in values)


def offsets(sizes: Iterable[int], first: int = 0) -> bytes:
    return b"".join(struct.pack("<I", offset) for offset in accumulate(sizes, initial=first))


def archive(chunks: dict[int, bytes]) -> bytes:
    """An MKF file. Numbers that are left out become empty chunks."""
    ordered = [chunks.get(number, b"") for number in range(max(chunks, default=-1) + 1)]
    return offsets(map(len, ordered), first=4 * (len(ordered) + 1)) + b"".join(ordered)


def stored(raw: bytes) -> bytes:
    """YJ_1 with no compression."""
    blocks = [raw[start : start + BLOCK_BYTES] for start in range(0, len(raw), BLOCK_BYTES)]
    return _yj1(len(raw), b"", [words([len(block), 0]) + block for block in blocks])


def filled(colour: int, size: int) -> bytes:
    """YJ_1 for one repeated byte. The engine's buffers are too small for a stored picture."""
    # One literal, one copy of it at distance 1, and the end mark.
    code_lengths, codes = bytes([1] * 11 + [0]), words([0b1010_0001_0000_0000, 0])
    lengths = [min(BLOCK_BYTES, size - start) for start in range(0, size, BLOCK_BYTES)]
    blocks = [words([n, 28, n - 1, 0, 0, 0]) + code_lengths + codes for n in lengths]
    return _yj1(size, bytes([colour, colour, 0, 0]), blocks)


def _yj1(raw_size: int, tree: bytes, blocks: Sequence[bytes]) -> bytes:
    body = tree + b"".join(blocks)
    return (
        struct.pack("<4sIIHxB", b"YJ_1", raw_size, 16 + len(body), len(blocks), bool(tree)) + body
    )


def run_length(bitmap: Bitmap) -> bytes:
    """One picture, at most 127 pixels wide."""
    encoded = bytearray(words([len(bitmap[0]), len(bitmap)]))
    for row in bitmap:
        for transparent, group in groupby(row, key=lambda pixel: pixel is None):
            run = [pixel or 0 for pixel in group]
            encoded += bytes([0x80 + len(run)] if transparent else [len(run), *run])
    return bytes(encoded + bytes(len(encoded) % 2))


def sprite(frames: Sequence[Bitmap]) -> bytes:
    encoded = [run_length(frame) for frame in frames]
    starts = accumulate((len(frame) // 2 for frame in encoded[:-1]), initial=len(frames) + 1)
    return words([*starts, 0]) + b"".join(encoded)
