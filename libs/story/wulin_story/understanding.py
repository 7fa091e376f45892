"""What a letter means beyond its words: its language, and the numbered choice that it picks."""

import re
import unicodedata

from msgspec.structs import replace

from wulin_schemas.delivery import Reply
from wulin_schemas.inbox import Letter
from wulin_story.language import language_of, possible_languages

_ONES = ["", *"一二三四五六七八九"]
_NUMERALS = {
    tens + one: 10 * place + number
    for place, tens in enumerate(("", "十", "二十"))
    for number, one in enumerate(_ONES)
}
_PICK = re.compile(
    r"(?:(?:number|option|choice|no\.?|#|我?[选選][择擇]?第?|第) ?)?[(\[【「]?"
    r"(?P<number>[0-9]{1,2}(?![0-9])|[一二三四五六七八九十]{1,3})[)\]】」.、。,!]*"
    r" ?(?P<rest>.*)"
)
_COURTESY = re.compile(
    r"(?:please|thanks|thank you|番目?|で|です|を|お願いします|にします|[个個项項条條号號吧]|"
    r"谢谢|謝謝|[ .,!、。])*"
)
_MAX_PICK_CHARS = 300
_MAX_CLOSING_LINES, _MAX_CLOSING_CHARS = 3, 30


def understood(letter: Letter, answered: Reply | None = None, earlier: str = "") -> Letter:
    """`answered` is the reply that the player has before them, `earlier` their last language."""
    text = letter.text or letter.subject
    if answered and (choice := picked(text, answered.choices)):
        return replace(letter, choice=choice, language=earlier or answered.language)
    words = "" if _is_a_number(text) else text
    return replace(letter, language=language_of(words, earlier, language_of(letter.subject)))


def depends_on_earlier_letters(letter: Letter) -> bool:
    """If not, `understood` needs nothing but the letter."""
    return is_a_pick(letter) or len(possible_languages(letter.text or letter.subject)) != 1


def is_a_pick(letter: Letter) -> bool:
    """Whether it could pick from some list. If not, the reply that it answers does not matter."""
    return _first_line_pick(letter.text or letter.subject) is not None


def picked(text: str, choices: tuple[str, ...]) -> str:
    """The choice whose number is the letter, but for a "please" or a name below it."""
    if pick := _first_line_pick(text):
        number, rest = pick
        if 1 <= number <= len(choices):
            choice = choices[number - 1]
            if _COURTESY.fullmatch(rest) or bare(rest) == bare(choice):
                return choice
    return ""


def bare(text: str) -> str:
    """Only the letters and digits, in one case and width."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", text).casefold()))


def _is_a_number(text: str) -> bool:
    pick = _first_line_pick(text)
    return pick is not None and bool(_COURTESY.fullmatch(pick[1]))


def _first_line_pick(text: str) -> tuple[int, str] | None:
    if len(text) > _MAX_PICK_CHARS:
        return None
    folded = unicodedata.normalize("NFKC", text).casefold()
    first, *closing = [" ".join(ln.split()) for ln in folded.split("\n") if ln.strip()] or [""]
    if len(closing) > _MAX_CLOSING_LINES or any(len(ln) > _MAX_CLOSING_CHARS for ln in closing):
        return None
    if not (found := _PICK.fullmatch(first)):
        return None
    number = found["number"]
    return int(number) if number.isascii() else _NUMERALS.get(number, 0), found["rest"]
