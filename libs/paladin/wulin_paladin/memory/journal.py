"""What was said and found, in order, with the player's own notes; and how it is searched."""

from collections.abc import Iterable, Iterator, Sequence

import msgspec
from msgspec.structs import replace

from wulin_paladin.commands import fold
from wulin_schemas.paladin import JournalEntry

MAX_ENTRY_LINES = 200
SHOWN_LINES = 6
LOST_NOTE = "(The server has lost this note.)"


def pack_note(text: str, key_hash: str | None = None) -> bytes:
    """In quotation marks, so that no note is taken for the mark of lost content.

    With the hash of an `Idempotency-Key` beside the text, only a copy has the same content.
    """
    return msgspec.json.encode((text, key_hash) if key_hash else text)


def unpack_note(content: bytes) -> str:
    note: str | tuple[str, str] = msgspec.json.decode(content, type=str | tuple[str, str])
    return note if isinstance(note, str) else note[0]


def continued(entry: JournalEntry, more: JournalEntry) -> JournalEntry | None:
    """One entry for a script that took several commands to read, unless it grows too long."""
    if entry.note or len(entry.dialog) + len(entry.facts) >= MAX_ENTRY_LINES:
        return None
    return replace(entry, dialog=entry.dialog + more.dialog, facts=entry.facts + more.facts)


def search(entries: Sequence[JournalEntry], words: str) -> list[JournalEntry]:
    """The entries that have every one of the words, newest first. A repeat is given once."""
    wanted = _plain(words).split()
    found: dict[tuple[int, int | None, str], JournalEntry] = {}
    for entry in reversed(entries):
        text = _plain(" ".join(_texts(entry)))
        if all(word in text for word in wanted):
            found.setdefault((entry.scene, entry.event, text), entry)
    return list(found.values())


def excerpt(entry: JournalEntry, words: str) -> JournalEntry:
    """Of a long speech, the lines around the first of the words."""
    if len(entry.dialog) <= SHOWN_LINES:
        return entry
    wanted = _plain(words).split()
    hits = (n for n, line in enumerate(entry.dialog) if _has_any(line.text, wanted))
    first = min(max(next(hits, 0) - 2, 0), len(entry.dialog) - SHOWN_LINES)
    shown = entry.dialog[first : first + SHOWN_LINES]
    return replace(entry, dialog=shown, more_lines=len(entry.dialog) - SHOWN_LINES)


def _texts(entry: JournalEntry) -> Iterator[str]:
    yield entry.note or ""
    yield from entry.facts
    yield from dict.fromkeys(line.speaker for line in entry.dialog if line.speaker)
    # Chinese breaks its lines anywhere, even inside a name.
    yield "".join(line.text + " " * line.text[-1:].isascii() for line in entry.dialog)


def _has_any(text: str, words: Iterable[str]) -> bool:
    return any(word in _plain(text) for word in words)


def _plain(text: str) -> str:
    return fold(text).casefold()
