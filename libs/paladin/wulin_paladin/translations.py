"""Completing a translation with the game's own words.

The engine takes a message file in place of all of the game's text. It is silent wherever the file
has a gap, and does not start if the file has no words or no messages at all.
"""

import re
import struct
from collections.abc import Iterator, Sequence
from itertools import pairwise

_WORD_BYTES = 10
_SAY, _NEW_PAGE = 0xFFFF, 0x8E
_OFFSETS_CHUNK, _SCRIPT_CHUNK = 3, 4
_WORDS_BEGIN = re.compile(r"^\[BEGIN WORDS\].*\n", re.MULTILINE)
_UNLIKELY = re.compile("[^ -~\u3000-\u301e\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\uff01-\uff5e]")


def completed(translation: str, *, word_dat: bytes, m_msg: bytes, sss_mkf: bytes) -> str:
    """Of two entries with one number the engine keeps the later, so the game's own come first."""
    word_dat = word_dat.replace(b"\0", b" ")
    encoding = _encoding(word_dat)
    words = "".join(f"{id}={word}\n" for id, word in enumerate(_words(word_dat, encoding)) if word)
    offsets = [at for (at,) in struct.iter_unpack("<I", _chunk(sss_mkf, _OFFSETS_CHUNK))]
    messages = [m_msg[start:end].decode(encoding, "replace") for start, end in pairwise(offsets)]
    script = [row[:2] for row in struct.iter_unpack("<4H", _chunk(sss_mkf, _SCRIPT_CHUNK))]
    text = translation + "\n"
    if section := _WORDS_BEGIN.search(text):
        text = text[: section.end()] + words + text[section.end() :]
    else:
        text += f"[BEGIN WORDS]\n{words}[END WORDS]\n"
    return "".join(_speeches(script, messages)) + text


def _encoding(word_dat: bytes) -> str:
    """As the engine guesses it."""
    return min("cp950", "gbk", key=lambda e: len(_UNLIKELY.findall(word_dat.decode(e, "replace"))))


def _words(word_dat: bytes, encoding: str) -> Iterator[str]:
    for start in range(0, len(word_dat), _WORD_BYTES):
        word = word_dat[start : start + _WORD_BYTES].decode(encoding, "replace")
        yield word.rstrip().removesuffix("1")


def _chunk(archive: bytes, number: int) -> bytes:
    start, end = struct.unpack_from("<II", archive, 4 * number)
    return archive[start:end]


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
