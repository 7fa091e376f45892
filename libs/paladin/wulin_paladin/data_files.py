"""Reading a game's data files without the engine."""

import re
import struct
from collections.abc import Iterator

from wulin_paladin.scoring import item_goal

_WORD_BYTES = 10
_SCENES_CHUNK, _SCENE_BYTES = 1, 8
_TEAMS_CHUNK, _TEAM_BYTES = 2, 10
_TRANSLATED_WORD = re.compile(r"^\s*\d+\s*=(.+)$", re.MULTILINE)
_UNLIKELY = re.compile("[^ -~\u3000-\u301e\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\uff01-\uff5e]")


def encoding_of(word_dat: bytes) -> str:
    """As the engine guesses it."""
    text = word_dat.replace(b"\0", b" ")
    return min("cp950", "gbk", key=lambda e: len(_UNLIKELY.findall(text.decode(e, "replace"))))


def words_of(word_dat: bytes) -> Iterator[str]:
    encoding, text = encoding_of(word_dat), word_dat.replace(b"\0", b" ")
    for start in range(0, len(text), _WORD_BYTES):
        word = text[start : start + _WORD_BYTES].decode(encoding, "replace")
        yield word.rstrip().removesuffix("1")


def chunk(archive: bytes, number: int) -> bytes:
    start, end = struct.unpack_from("<II", archive, 4 * number)
    return archive[start:end]


def possible_goals(
    *, word_dat: bytes, sss_mkf: bytes, data_mkf: bytes, translation: str = ""
) -> set[str]:
    """Any other milestone can never be reached. Every named thing passes for an item."""
    # Scenes are numbered from 1, and the table's last row only ends the one before.
    scenes = range(1, len(chunk(sss_mkf, _SCENES_CHUNK)) // _SCENE_BYTES)
    teams = range(len(chunk(data_mkf, _TEAMS_CHUNK)) // _TEAM_BYTES)
    named = {str(id): word for id, word in enumerate(words_of(word_dat)) if word}
    items = [*named, *named.values(), *_TRANSLATED_WORD.findall(translation)]
    return {
        *(f"scene:{scene}" for scene in scenes),
        *(f"battle:{team}" for team in teams),
        *map(item_goal, items),
    }
