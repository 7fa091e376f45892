"""All that is needed to go on from one moment of a playthrough, as parts named by their hashes.

The engine has state that nothing outside it can read, such as its dice. So a checkpoint does not
try to be a perfect copy: the game itself goes on in a new engine that starts from the checkpoint,
and a replay and a resume do just the same.
"""

import zlib
from collections.abc import Mapping
from typing import NamedTuple, TypeVar

import msgspec
from msgspec.structs import replace

from wulin_paladin.memory.remembering import Memory
from wulin_paladin.passages import Passage
from wulin_schemas.ids import content_hash, derive_id
from wulin_schemas.paladin import JournalEntry

T = TypeVar("T")

EVERY_COMMANDS = 100
EVERY_INPUTS = 3000
MAX_PART_BYTES = 512 * 1024
_PAGE_ENTRIES = 200
_FORMAT = 1


class Unreadable(Exception):
    """A part is lost, or is of another release. The recorded inputs give the same game."""


class Moment(NamedTuple):
    digest: str
    image: bytes
    """The engine's tables, as the bridge wrote them."""
    saves: dict[int, bytes]
    memory: Memory
    passages: tuple[Passage, ...]


class _Head(msgspec.Struct, frozen=True):
    format: int
    digest: str
    image: str
    saves: dict[int, str]
    pages: list[str]
    """The journal. A full page never changes, so it is stored once however long the game runs."""
    memory: Memory
    passages: tuple[Passage, ...]


def dice(seed: int, number: int) -> int:
    """The seed of the engine that takes over before that command."""
    return int(derive_id("checkpoint", seed, number), 16) % 2**31


def pack(moment: Moment) -> dict[str, bytes]:
    """By hash, the head first."""
    parts: dict[str, bytes] = {}

    def keep(content: bytes) -> str:
        parts[digest := content_hash(content)] = content
        return digest

    entries = moment.memory.entries
    pages = (entries[at : at + _PAGE_ENTRIES] for at in range(0, len(entries), _PAGE_ENTRIES))
    head = _Head(
        format=_FORMAT,
        digest=moment.digest,
        image=keep(zlib.compress(moment.image)),
        saves={slot: keep(save) for slot, save in moment.saves.items()},
        pages=[keep(_encode(page)) for page in pages],
        memory=replace(moment.memory, entries=[]),
        passages=moment.passages,
    )
    return {keep(encoded := _encode(head)): encoded} | parts


def unpack(parts: Mapping[str, bytes]) -> Moment:
    try:
        head = _decode(next(iter(parts.values())), _Head)
        if head.format != _FORMAT:
            raise Unreadable(f"it has format {head.format}")
        pages = [_decode(parts[page], list[JournalEntry]) for page in head.pages]
        memory = replace(head.memory, entries=[entry for page in pages for entry in page])
        saves = {slot: parts[digest] for slot, digest in head.saves.items()}
        image = zlib.decompress(parts[head.image])
        return Moment(head.digest, image, saves, memory, head.passages)
    except (KeyError, zlib.error, msgspec.DecodeError) as error:
        raise Unreadable(f"a part cannot be read: {type(error).__name__}") from error


def _encode(value: object) -> bytes:
    return zlib.compress(msgspec.json.encode(value), level=1)


def _decode(content: bytes, shape: type[T]) -> T:
    return msgspec.json.decode(zlib.decompress(content), type=shape)
