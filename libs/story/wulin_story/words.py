"""Finds a world's checked words in what a player wrote.

Case, width, accents, punctuation and the kind of kana make no difference. A longer word does not
hold a shorter one. Chinese and Japanese mark no word's end, so there a short answer counts only
beside the small words that a sentence would put around it.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import pairwise

from wulin_schemas.inbox import Letter
from wulin_schemas.world import World

_HIRAGANA = "ぁ-ゖ"
_KATAKANA = "ァ-ヺー"
_HAN = "々〇\u3400-\u9fff\U00020000-\U0003ffff"
# Korean has spaces, but joins its particles to the word.
_UNSPACED = f"{_HIRAGANA}{_KATAKANA}{_HAN}\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\uac00-\ud7af"
_IS_UNSPACED = re.compile(f"[{_UNSPACED}]")
# A gap is spaces, punctuation, both, or an apostrophe. `_fold` writes them in this order.
_GAPS = " ~,'"
_ANY_GAP = f"[{_GAPS}]?"
_SPACED_LETTER = f"[^{_GAPS}{_UNSPACED}]"
_SHORT_KANA = 3
_KANA_BEFORE = "はがをにとものでへやんくりらばてろだ"
_KANA_AFTER = "はがをにとものでへやだかねよなじっさ"
_HAN_BEFORE = "是为為叫即就乃猜答案底说說"
_HAN_AFTER = "吧吗嗎呢啊呀嘛了啦也哦喔对對"
_QUOTED_LINE = re.compile(r"^[^\S\n]*[>＞].*", re.MULTILINE)
_IGNORED = re.compile("[\u0300-\u036f\ufe00-\ufe0f\U000e0100-\U000e01ef]")


def newly_written(letter: Letter) -> str:
    """Mail has lost its quotes already, but a letter that came by the API has not."""
    if letter.choice:
        # Its first line is the number of a choice, which is no guess at a riddle.
        letter = Letter(text=letter.text.strip().partition("\n")[2])
    return _QUOTED_LINE.sub("", letter.text) if letter.text.strip() else letter.subject


def said_in(text: str, world: World) -> tuple[str, ...]:
    """The keys of the words that occur in it, whether or not they would count now."""
    folded = _fold(text) if world.words else ""
    return tuple(key for key, words in world.words.items() if _has_any(folded, words.accepts))


def phrases_in(text: str, phrases: Iterable[str]) -> list[str]:
    folded = _fold(text)
    return [phrase for phrase in phrases if _pattern(phrase).search(folded)]


def can_be_said(phrase: str) -> bool:
    return bool(_fold(phrase).strip(_GAPS))


def _has_any(folded: str, phrases: Iterable[str]) -> bool:
    return any(_pattern(phrase).search(folded) for phrase in phrases)


def _fold(text: str) -> str:
    """Letters and digits, with one mark for each gap between them."""
    text = unicodedata.normalize("NFKD", unicodedata.normalize("NFKC", text).casefold())
    text = unicodedata.normalize("NFC", _IGNORED.sub("", text))
    text = text.translate({ord(each): _kept(each) for each in set(text)})
    return re.sub(f"[{_GAPS}]{{2,}}", lambda gap: _one_gap(gap[0]), text)


def _kept(character: str) -> str:
    category = unicodedata.category(character)
    if character in "'’ʼ":
        return "'"
    if category[0] in "LNM":
        return character
    if category == "Cf":
        return ""
    return " " if character.isspace() else "~"


def _one_gap(gap: str) -> str:
    if " " not in gap:
        return "~"
    return "," if gap.strip() else " "


@lru_cache(maxsize=2048)
def _pattern(phrase: str) -> re.Pattern[str]:
    parts = re.split(f"[{_GAPS}]", _fold(phrase).strip(_GAPS))
    letters = "".join(parts)
    first, *rest = [piece for part in parts for piece in (_ANY_GAP, *_pieces(part, len(letters)))][
        1:
    ]
    # A pattern that begins with a letter is searched for many times faster.
    before = "".join(f"(?<!{outside}{edge})" for edge, outside in _joins(letters, start=True))
    after = "".join(f"(?!(?<={edge}){outside})" for edge, outside in _joins(letters, start=False))
    return re.compile("".join([first, before, *rest, after]))


def _pieces(part: str, length: int) -> Iterator[str]:
    yield _either_kana(part[0])
    for this, that in pairwise(part):
        yield _gap_between(this, that, length) + _either_kana(that)


def _gap_between(this: str, that: str, length: int) -> str:
    """What may stand where the designer wrote nothing. "Now here" is not "nowhere"."""
    if _IS_UNSPACED.match(this) or _IS_UNSPACED.match(that):
        # Two characters meet by chance across a comma too easily.
        return _ANY_GAP if length > 2 else " ?"
    if this.isdigit() and that.isdigit():
        return ""
    return "[~']?" if that == "s" else "~?"


def _either_kana(letter: str) -> str:
    distance = ord("ァ") - ord("ぁ")
    if "ぁ" <= letter <= "ゖ":
        return f"[{letter}{chr(ord(letter) + distance)}]"
    if "ァ" <= letter <= "ヶ":
        return f"[{letter}{chr(ord(letter) - distance)}]"
    return re.escape(letter)


def _joins(letters: str, *, start: bool) -> list[tuple[str, str]]:
    """Pairs of a match's outermost letter and its neighbour that make it part of a longer word."""
    joins = [(_SPACED_LETTER, _SPACED_LETTER)]
    if len(letters) <= _SHORT_KANA + 2:
        # A drawn-out vowel at the end is only a manner of speaking.
        joins.append((f"[{_KATAKANA}]", f"[{_KATAKANA}]" if start else "[ァ-ヺ]"))
    if len(letters) <= _SHORT_KANA:
        small_words = _KANA_BEFORE if start else _KANA_AFTER
        joins.append((f"[{_HIRAGANA}]", f"[{_HIRAGANA}](?<![{small_words}])"))
    if len(letters) == 1:
        small_words = _HAN_BEFORE if start else _HAN_AFTER
        joins.append((f"[{_HAN}]", f"[{_HAN}](?<![{small_words}])"))
    return joins
