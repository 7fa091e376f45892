"""Whether a reader would take a name for a house fighter's."""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache
from itertools import product

from confusable_homoglyphs.confusables import confusables_data

from wulin_arena.sects import SECTS
from wulin_names.languages import LANGUAGES
from wulin_names.nouns import STRENGTHS
from wulin_names.tables import names

HOUSE_MARKS = ("house", "道場", "擂主")
"""What the pages put beside a house fighter's name."""

_JOINERS = ("", "of", "の", "之", "派")
_TYPED_FOR = dict(zip("0134578|!$@", "oleastbllsa", strict=True))
# Unicode's table of confusables leaves out most small capitals, and letters with a stroke or hook.
_LATIN_LETTER = re.compile(r"LATIN (?:[A-Z]+ )*?(?:LETTER|CAPITAL) ([A-Z])(?: WITH .*)?$")


@lru_cache(maxsize=4096)
def passes_for_house_fighter(name: str) -> bool:
    """A sect and a strength in any language and either order, however they are disguised."""
    return _reads_as_one_of(name, _house_names())


def passes_for_house_mark(word: str) -> bool:
    return _reads_as_one_of(word, _spellings(HOUSE_MARKS))


def _reads_as_one_of(text: str, spellings: Sequence[str]) -> bool:
    """Each character has several readings, so follow all that still begin some spelling."""

    def next_spelling(beginning: str) -> str:
        return spellings[min(bisect_left(spellings, beginning), len(spellings) - 1)]

    beginnings = {""}
    for character in text:
        longer = (so_far + more for so_far in beginnings for more in _readings(character))
        beginnings = {each for each in longer if next_spelling(each).startswith(each)}
    return any(next_spelling(each) == each for each in beginnings)


@lru_cache(maxsize=4096)
def _readings(character: str) -> frozenset[str]:
    if character.isascii():
        return frozenset(map(_bare, (character, _TYPED_FOR.get(character, character))))
    forms = {character, _bare(character)}
    forms |= {cased for form in forms for cased in (form.upper(), form.lower())}
    alike = {each["c"] for form in forms if not form.isascii() for each in _confusables(form)}
    return frozenset(_bare(each) for form in forms | alike for each in (form, _latin(form)))


def _confusables(form: str) -> Iterable[dict[str, str]]:
    """The table has a right-to-left letter between two marks of direction."""
    return [*confusables_data.get(form, ()), *confusables_data.get(f"\u200e{form}\u200e", ())]


def _latin(form: str) -> str:
    letter = _LATIN_LETTER.search(unicodedata.name(form, "")) if len(form) == 1 else None
    return letter[1] if letter else form


def _bare(text: str) -> str:
    """With no case, width, accent, separator or invisible character. `I` is `l`, and `m` `rn`."""
    letters = filter(_is_visible_letter, unicodedata.normalize("NFKD", text).casefold())
    return "".join(letters).replace("i", "l").replace("m", "rn")


def _is_visible_letter(character: str) -> bool:
    is_mark = unicodedata.category(character) == "Lm"
    return character.isalnum() and not is_mark and "FILLER" not in unicodedata.name(character, "")


@cache
def _house_names() -> list[str]:
    sects, strengths = _spellings(_words("sect", SECTS)), _spellings(_words("strength", STRENGTHS))
    pairs = [*product(sects, _JOINERS, strengths), *product(strengths, _JOINERS, sects)]
    return sorted("".join(pair) + mark for pair in pairs for mark in _spellings(("", *HOUSE_MARKS)))


def _words(kind: str, keys: Iterable[str]) -> Iterator[str]:
    for key in keys:
        yield key
        yield from (names(language).name(kind, key) for language in LANGUAGES)
        simplified, traditional = (names(each).name(kind, key) for each in ("zh-Hans", "zh-Hant"))
        yield from map("".join, product(*zip(simplified, traditional, strict=True)))


def _spellings(words: Iterable[str]) -> list[str]:
    return sorted(set(map(_bare, words)))
