"""The engine's screen as a PNG file."""

import struct
import zlib

from wulin_paladin.wire import Screen

_PALETTED = 3


def png(screen: Screen) -> bytes:
    pixels, width = bytes.fromhex(screen.pixels), screen.width
    rows = [b"\0" + pixels[start : start + width] for start in range(0, len(pixels), width)]
    chunks = [
        b"IHDR" + struct.pack(">IIBB3x", width, len(rows), 8, _PALETTED),
        b"PLTE" + bytes.fromhex(screen.palette),
        b"IDAT" + zlib.compress(b"".join(rows)),
        b"IEND",
    ]
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk))
        for chunk in chunks
    )
