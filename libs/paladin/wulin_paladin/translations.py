"""Completing a translation with the game's own words.

The engine takes a message file in place of all of the game's text. It is silent wherever the file
has a gap, and does not start if the file has no words or no messages at all.
"""

import re
import struct
from collections.abc import Iterator, Sequence
from itertools import pairwise

from wulin_paladin.data_files import chunk, encoding_of, words_of

_SAY, _NEW_PAGE = 0xFFFF, 0x8E
_OFFSETS_CHUNK, _SCRIPT_CHUNK = 3, 4
_WORDS_BEGIN = re.compile(r"^\[BEGIN WORDS\].*\n", re.MULTILINE)


def completed(translation: str, *, word_dat: bytes, m_msg: bytes, sss_mkf: bytes) -> str:
    """Of two entries with one number the engine keeps the later, so the game's own come first."""
    encoding = encoding_of(word_dat)
    words = "".join(f"{id}={word}\n" for id, word in enumerate(words_of(word_dat)) if word)
    offsets = [at for (at,) in struct.iter_unpack("<I", chunk(sss_mkf, _OFFSETS_CHUNK))]
    messages = [m_msg[start:end].decode(encoding, "replace") for start, end in pairwise(offsets)]
    script = [row[:2] for row in struct.iter_unpack("<4H", chunk(sss_mkf, _SCRIPT_CHUNK))]
    text = translation + "\n"
    if section := _WORDS_BEGIN.search(text):
        text = text[: section.end()] + words + text[section.end() :]
    else:
        text += f"[BEGIN WORDS]\n{words}[END WORDS]\n"
    return "".join(_speeches(script, messages)) + text


def _speeches(script: Sequence[tuple[int, ...]], messages: Sequence[str]) -> Iterator[str]:
    """The engine looks up a whole run of messages at once, from wherever a script enters it."""
    for start, (operation, first) in enumerate(script):
        if operation != _SAY or first >= len(messages):
            continue
        lines, last = [messages[first]], first
        for row in map(script.__getitem__, range(start + 1, len(script))):
            if row[0] == _NEW_PAGE:
                lines.append("[CLEAR MESSAGE]")
            elif row == (_SAY, last + 1) and last + 1 < len(messages):
                last += 1
                lines.append(messages[last])
            else:
                break
        body = "".join(line.replace("\n", " ") + "\n" for line in lines)
        yield f"[BEGIN MESSAGE] {first}\n{body}[END MESSAGE] {last}\n"
