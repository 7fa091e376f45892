"""Tells which of our languages a text is in, from its characters alone.

Each national character set is a list of the characters that its language uses, so the standard
library's codecs are all the data that this needs.
"""

import re
import unicodedata

from wulin_schemas.languages import DEFAULT_LANGUAGE, LANGUAGES, OWN_NAMES

_READ_CHARS = 2_000
_NOT_WORDS = re.compile(r"https?://[!-~]+|[a-z0-9_.+-]{1,64}@[a-z0-9.-]*")
_KANA = re.compile(r"[ぁ-ゖァ-ヺ]")
_HAN = re.compile(r"[㐀-鿿]")
_OTHER_WORD = re.compile(r"[^\W\d_\u3000-\u9fff]+(?:['’][a-z]+)?")
# The codec, and the code at which its second level, of rare characters, begins.
_CHARACTER_SETS = {
    "zh-Hans": ("gb2312", b"\xd8"),
    "zh-Hant": ("cp950", b"\xc9"),
    "ja": ("shift_jis", b"\x98\x9f"),
}
_MOST_HAN_WITHOUT_KANA = 7
_BY_NAME = {name.casefold(): language for language, name in OWN_NAMES.items()}


def language_of(text: str, *hints: str) -> str:
    """Where the text leaves a doubt, the first hint that it allows. Empty if nothing tells."""
    possible = possible_languages(text)
    allowed = (hint for hint in hints if hint in (possible or LANGUAGES))
    return next(allowed, possible[0] if possible else "")


def possible_languages(text: str) -> list[str]:
    """The likeliest first, and none for a text with no words. Any other language counts as English.

    A name or an "OK" in a letter of another language does not change that letter's language.
    """
    text = _NOT_WORDS.sub(" ", unicodedata.normalize("NFKC", text[:_READ_CHARS]).casefold())
    if named := _BY_NAME.get(text.strip(" \n.。!")):
        return [named]
    kana, han = len(_KANA.findall(text)), _HAN.findall(text)
    words, characters = len(_OTHER_WORD.findall(text)), kana + len(han)
    if not characters:
        return list(LANGUAGES) if words == 1 else [DEFAULT_LANGUAGE] * bool(words)
    if words > characters:
        return [DEFAULT_LANGUAGE]
    eastern = _eastern_languages(kana, han)
    if characters > 3 * words:
        return eastern
    return [*eastern, DEFAULT_LANGUAGE] if characters > words else [DEFAULT_LANGUAGE, *eastern]


def _eastern_languages(kana: int, han: list[str]) -> list[str]:
    fit = {language: _misfit(han, *known) for language, known in _CHARACTER_SETS.items()}
    # Chinese writers borrow a の now and then.
    if 3 * kana >= len(han) or (kana > 1 and fit["ja"][0] == 0):
        return ["ja"]
    if not kana and len(han) > _MOST_HAN_WITHOUT_KANA:
        del fit["ja"]
    fewest = min(missing for missing, _ in fit.values())
    return sorted((each for each in fit if fit[each][0] == fewest), key=fit.__getitem__)


def _misfit(han: list[str], codec: str, first_rare: bytes) -> tuple[int, int]:
    """How many of the characters the set lacks, and how many it counts as rare."""
    codes = [character.encode(codec, "ignore") for character in han]
    return codes.count(b""), sum(code >= first_rare for code in codes)
