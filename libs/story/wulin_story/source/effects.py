"""Reads the `does` of a world's tool, of checked words or of a first letter."""

import re
import unicodedata
from collections.abc import Collection

from wulin_schemas.world import MAX_COUNT, Changeable, Effect
from wulin_story.source.findings import Place
from wulin_story.source.nodes import read_integer
from wulin_story.source.vocabulary import Vocabulary

MAX_EFFECTS = 8
COUNT_VERBS = {"add": 1, "subtract": -1}
_KEY_VERBS: dict[str, tuple[Changeable, int]] = {
    "set_switch": ("switch", 1),
    "clear_switch": ("switch", -1),
    "give_item": ("item", 1),
    "take_item": ("item", -1),
}
_FORMS = {
    "add": "add 3 coins",
    "subtract": "subtract 3 coins",
    "change_friendship": "change_friendship 2",
} | {verb: f"{verb} {about.upper()}" for verb, (about, _) in _KEY_VERBS.items()}
_MAX_FRIENDSHIP_CHANGE = 10


def split_list(text: str) -> list[str]:
    return [part.strip() for part in re.split("[,，、]", text) if part.strip()]


def read_effects(
    phrases: list[tuple[str, Place]], names: Vocabulary, place: Place
) -> tuple[Effect, ...]:
    if len(phrases) > MAX_EFFECTS:
        place.mistake(f"at most {MAX_EFFECTS} effects fit here")
    effects = (_read_effect(text, names, its_place) for text, its_place in phrases[:MAX_EFFECTS])
    return tuple(effect for effect in effects if effect)


def _read_effect(text: str, names: Vocabulary, place: Place) -> Effect | None:
    plain = unicodedata.normalize("NFKC", text).lower().replace("×", "*").replace("*", " * ")
    match plain.split() or [""]:
        case [verb, key] if verb in _KEY_VERBS:
            about, by = _KEY_VERBS[verb]
            known = names.switches if about == "switch" else names.items
            if key in names.counts and key not in known:
                place.mistake(f"'{key}' is a count: write 'add 1 {key}' or 'subtract 1 {key}'")
                return None
            return Effect(
                about=about, key=key, by=by, chosen=_is_chosen(about, key, known, names, place)
            )
        case ["change_friendship", *amount] if _is_amount(amount):
            limit = _MAX_FRIENDSHIP_CHANGE
            by, times = _read_amount(amount, -limit, limit, names, place)
            return Effect(about="friendship", by=by, times=times)
        case [verb, *amount, key] if verb in COUNT_VERBS and _is_amount(amount, key):
            by, times = _read_amount(amount, 1, MAX_COUNT, names, place)
            chosen = _is_chosen("count", key, names.counts, names, place)
            return Effect(
                about="count", key=key, by=by * COUNT_VERBS[verb], times=times, chosen=chosen
            )
        case [verb, *_] if place.knows("effect", verb, _FORMS):
            place.mistake(f"write it like '{_FORMS[verb]}', with a comma before the next effect")
    return None


def _is_amount(words: list[str], count: str = "") -> bool:
    return not count.isdigit() and (len(words) == 1 or words[1:-1] == ["*"])


def _read_amount(
    words: list[str], low: int, high: int, names: Vocabulary, place: Place
) -> tuple[int, str]:
    """A number, an argument, or the two with `*` between them."""
    factors = sorted(words[::2], key=lambda word: word[0].isalpha())
    times = factors.pop() if factors[-1][0].isalpha() and names.arguments else ""
    if times:
        place.knows("number argument", times, names.numbers)
    return read_integer(" * ".join(factors), low, high, place) if factors else 1, times


def _is_chosen(
    what: str, key: str, known: Collection[str], names: Vocabulary, place: Place
) -> bool:
    """Whether the key is an argument's name. Then each of its options must be known."""
    options = names.arguments[key].options if key in names.arguments else ()
    for each in options or [key]:
        place.knows(what, each, known)
    return bool(options)
