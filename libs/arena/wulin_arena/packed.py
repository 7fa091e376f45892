"""A match that is in no log, packed into a few hundred characters of a link.

It holds the setup and the actions. It holds no code, and none of a fighter's own text.
"""

import zlib
from base64 import urlsafe_b64decode, urlsafe_b64encode

import msgspec
from msgspec.structs import replace

from wulin_arena.replay import verify
from wulin_schemas.combat import Recording, Script, Setup
from wulin_schemas.problems import Refusal
from wulin_schemas.rules import UnknownRules

MAX_UNPACKED_BYTES = 4096

# Every link has these words, so they need take no room in it. Changing them breaks old links.
_SHARED = (
    b'[{"seed":,"map":"huashan","sect_a":"chunyang","sect_b":"badao"},{"rules":"1","a":{"actions":'
    b'""},"b":{"actions":""},"winner":"b","reason":"knockout","frames":,"digest":""}]'
    b"tangmen shaolin temple bamboo_grove ferry"
)


def pack(setup: Setup, recording: Recording) -> str:
    packer = zlib.compressobj(9, zdict=_SHARED)
    data = packer.compress(msgspec.json.encode((setup, _without_text(recording)))) + packer.flush()
    return urlsafe_b64encode(data).decode().rstrip("=")


def unpack(packed: str) -> tuple[Setup, Recording]:
    """Refused unless it holds a match that the rules allow, with its true result."""
    try:
        data = urlsafe_b64decode(packed + "==")
        text = zlib.decompressobj(zdict=_SHARED).decompress(data, MAX_UNPACKED_BYTES)
        setup, recording = msgspec.json.decode(text, type=tuple[Setup, Recording])
        recording = _without_text(recording)
        verify(setup, recording)
    except UnknownRules:
        raise
    except (ValueError, RecursionError, zlib.error, msgspec.DecodeError, Refusal):
        detail = "This link does not hold a whole match. It may have been cut short."
        raise Refusal("bad_replay_link", detail, 404) from None
    return setup, recording


def _without_text(recording: Recording) -> Recording:
    def blanked(script: Script) -> Script:
        return replace(script, unknown_ids=("?",) * len(script.unknown_ids))

    return replace(recording, a=blanked(recording.a), b=blanked(recording.b))
