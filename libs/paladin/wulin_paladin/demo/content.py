"""Everything that is in a game, and how it is laid out in the files that the engine reads."""

import struct
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from wulin_paladin.demo.formats import archive, offsets, stored, words
from wulin_paladin.demo.script import Assembled, Script, assemble
from wulin_paladin.demo.vocabulary import MENU_WORDS, SIMPLIFIED
from wulin_paladin.geometry import Cell, tile_of

Encoding = Literal["big5", "gbk"]

OBJECTS, WORD_BYTES = 600, 10
BLOCKED = 0x2000
HIDDEN, PASSABLE, SOLID = range(3)


class Event(NamedTuple):
    cell: Cell
    script: str = ""
    trigger: int = 0
    """1 to 3: how far a search reaches it. 4 and up: how near the party sets it off."""
    look: int = 0
    habit: str = ""
    """The script that runs by itself, one row in each frame."""
    state: int = PASSABLE
    frames: int = 0
    """For each direction: 3 for whoever walks, and 0 for a thing."""
    name: str = ""
    """By which scripts refer to it."""
    layer: int = 0


class Stage(NamedTuple):
    """A scene with its map. All that is not among its tiles is blocked."""

    tiles: Mapping[Cell, int]
    events: Sequence[Event]
    on_enter: str = ""
    on_teleport: str = ""


@dataclass(frozen=True)
class Content:
    stages: Sequence[Stage]
    scripts: Mapping[str, Script]
    names: Mapping[int, str]
    objects: Mapping[int, Sequence[int | str]]
    """Six values at most, of which a string names a script.

    An item: icon, price, scripts to use, equip and throw it, flags.
    A spell: its row of rules, 0, script on success, script on use, 0, flags.
    An enemy: its row of rules, resistance, scripts for a turn's start, the end and its own move.
    """
    rules: Mapping[int, bytes]
    """The chunks of data.mkf."""
    art: Mapping[str, Mapping[int, bytes]]
    """The chunks of each archive of pictures."""
    descriptions: Mapping[int, str] = field(default_factory=dict)

    def event_numbers(self) -> dict[str, int]:
        events = (event for stage in self.stages for event in stage.events)
        return {event.name: number for number, event in enumerate(events, 1) if event.name}

    def assembled(self) -> Assembled:
        return assemble(self.scripts, self.event_numbers())


def files(content: Content, encoding: Encoding = "big5") -> dict[str, bytes]:
    """File name to content."""

    def encode(text: str) -> bytes:
        return (text.translate(SIMPLIFIED) if encoding == "gbk" else text).encode(encoding)

    program = content.assembled()
    messages = [encode(message) for message in program.messages]
    names = {**MENU_WORDS, **content.names}
    tables = [
        _events(content.stages, program.addresses),
        _scenes(content.stages, program.addresses),
        _objects(content.objects, program.addresses),
        offsets(map(len, messages)),
        program.code,
    ]
    maps = {number: stored(_map(stage)) for number, stage in enumerate(content.stages, 1)}
    described = "".join(f"{id:x}={text}\n" for id, text in content.descriptions.items())
    return {
        "word.dat": b"".join(encode(names.get(n, "")).ljust(WORD_BYTES) for n in range(OBJECTS)),
        "m.msg": b"".join(messages),
        "sss.mkf": archive(dict(enumerate(tables))),
        "data.mkf": archive(dict(content.rules)),
        "map.mkf": archive(maps),
        **{f"{name}.mkf": archive(dict(chunks)) for name, chunks in content.art.items()},
        **({"desc.dat": encode(described)} if described else {}),
    }


def _events(stages: Sequence[Stage], address: Mapping[str, int]) -> bytes:
    table = b""
    for event in (event for stage in stages for event in stage.events):
        table += words([0, *event.cell.pixel(), event.layer])
        table += words([address[event.script], address[event.habit], event.state, event.trigger])
        table += words([event.look, event.frames, *[0] * 6])
    return table


def _scenes(stages: Sequence[Stage], address: Mapping[str, int]) -> bytes:
    table, events = b"", 0
    for number, stage in enumerate(stages, 1):
        table += words([number, address[stage.on_enter], address[stage.on_teleport], events])
        events += len(stage.events)
    return table + words([0, 0, 0, events])


def _objects(objects: Mapping[int, Sequence[int | str]], address: Mapping[str, int]) -> bytes:
    rows = ([*objects.get(number, ()), *[0] * 6][:6] for number in range(OBJECTS))
    return words(address[part] if isinstance(part, str) else part for row in rows for part in row)


def _map(stage: Stage) -> bytes:
    tiles = [BLOCKED] * (128 * 64 * 2)
    for cell, tile in stage.tiles.items():
        x, y, half = tile_of(cell.pixel())
        tiles[(y * 64 + x) * 2 + half] = tile
    return struct.pack(f"<{len(tiles)}I", *tiles)
