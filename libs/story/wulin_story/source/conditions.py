"""Reads a condition. `not` binds tightest, then `and`, then `or`."""

import re
import unicodedata
from collections import deque

from msgspec.structs import replace

from wulin_schemas.world import MAX_COUNT, Condition, Term
from wulin_story.conditions import any_of, opposite
from wulin_story.source.findings import Place
from wulin_story.source.nodes import read_integer
from wulin_story.source.vocabulary import Vocabulary

MAX_BRACKETS = 8
MAX_DAYS = 3_650
BUILT_IN_COUNTS = ("letters", "days")
_TOKEN = re.compile(r"[()]|[<>=!≤≥≠]+|[&|]+|[^\s()<>=!≤≥≠&|]+")
_SIGNS = (">=", ">", "<=", "<", "=", "!=")
_OTHER_SPELLINGS = {"≥": ">=", "≤": "<=", "==": "=", "≠": "!="}
_MEANT = {"&&": "and", "&": "and", "||": "or", "|": "or", "!": "not", "=>": ">=", "=<": "<="}
_FORMS = (
    "join with 'and' or 'or' terms like SWITCH, has ITEM, said WORDS, STAGE of CHARACTER "
    "and COUNT >= 3, each with an optional 'not'"
)


class _Unreadable(Exception):
    """After this, the rest of the condition would only give false mistakes."""


def read_condition(text: str | None, names: Vocabulary, place: Place) -> Condition:
    if text is None:
        return ()
    tokens = _TOKEN.findall(unicodedata.normalize("NFKC", text).lower())
    reader = _Reader(deque(_OTHER_SPELLINGS.get(each, each) for each in tokens), names, place)
    try:
        return reader.whole()
    except _Unreadable as unreadable:
        place.mistake(f"cannot read the condition '{' '.join(text.split())[:60]}': {unreadable}")
        return ()


class _Reader:
    def __init__(self, tokens: deque[str], names: Vocabulary, place: Place) -> None:
        self._tokens = tokens
        self._names = names
        self._place = place

    def whole(self) -> Condition:
        if wrong := next((token for token in self._tokens if token in _MEANT), None):
            raise _Unreadable(f"write '{_MEANT[wrong]}' for '{wrong}'")
        condition = self._alternatives(depth=0)
        if self._tokens:
            raise _Unreadable("a ')' has no '('" if self._take(")") else _FORMS)
        return condition

    def _alternatives(self, depth: int) -> Condition:
        alternatives = [self._conjunction(depth)]
        while self._take("or"):
            alternatives.append(self._conjunction(depth))
        return any_of(*alternatives)

    def _conjunction(self, depth: int) -> Condition:
        terms = list(self._factor(depth))
        while self._take("and"):
            terms += self._factor(depth)
        return tuple(terms)

    def _factor(self, depth: int) -> Condition:
        negated = False
        while not self._is_a_key_named_not() and self._take("not"):
            negated = not negated
        if not self._take("("):
            condition = self._term(self._words())
        elif depth == MAX_BRACKETS:
            raise _Unreadable(f"brackets nest at most {MAX_BRACKETS} deep")
        else:
            condition = self._alternatives(depth + 1)
            if not self._take(")"):
                raise _Unreadable(_FORMS if self._tokens else "a '(' has no ')'")
        return opposite(condition) if negated else condition

    def _words(self) -> list[str]:
        words: list[str] = []
        while self._tokens and self._tokens[0] not in ("(", ")", "and"):
            # Worlds that are older than the word may have a key named `or`.
            key_is_next = not words or words[-1] in ("has", "of")
            if self._tokens[0] == "or" and not (key_is_next and self._is_key("or")):
                break
            words.append(self._tokens.popleft())
        return words

    def _term(self, words: list[str]) -> Condition:
        names, place = self._names, self._place
        match words:
            case []:
                raise _Unreadable("a term is missing")
            case [*counted, sign, number] if sign in _SIGNS:
                return self._comparison(counted, sign, number)
            case ["has", number, count] if number.isdigit():
                return self._comparison([count], ">=", number)
            case ["has", key] if key in names.counts and key not in names.items:
                place.mistake(f"'{key}' is a count: write '{key} >= 1'")
            case ["has", key]:
                place.knows("item", key, names.items)
                return (Term(about="item", key=key),)
            case ["said", key]:
                place.knows("words", key, names.words)
                return (Term(about="said", key=key),)
            case [stage, "of", who]:
                place.knows("stage", stage, names.stages)
                place.knows("character", who, names.characters)
                return (Term(about="stage", key=stage, character=who),)
            case [key]:
                return self._single_word(key)
            case _:
                raise _Unreadable(_FORMS)
        return ()

    def _single_word(self, key: str) -> Condition:
        names, place = self._names, self._place
        if key in names.stages:
            if names.speaker:
                return (Term(about="stage", key=key, character=names.speaker),)
            place.mistake(f"say whose: '{key} of CHARACTER'")
        elif key in names.switches:
            return (Term(about="switch", key=key),)
        elif key in names.items:
            place.mistake(f"'{key}' is an item: write 'has {key}'")
        elif key in names.words:
            place.mistake(f"'{key}' names words: write 'said {key}'")
        elif key in (*names.counts, *names.numbers, *BUILT_IN_COUNTS):
            place.mistake(f"'{key}' is a count: write '{key} >= 1'")
        else:
            place.knows("switch or stage", key, [*names.switches, *names.stages])
        return ()

    def _comparison(self, counted: list[str], sign: str, text: str) -> Condition:
        """Each comes down to `at_least`, so that nothing else needs to know the signs."""
        names, place = self._names, self._place
        highest = MAX_COUNT
        match counted:
            case ["days"]:
                kind, highest = Term(about="days"), MAX_DAYS
            case ["letters"]:
                kind = Term(about="letters")
            case ["letters", "to", who]:
                place.knows("character", who, names.characters)
                kind = Term(about="letters", character=who)
            case [key] if key in names.numbers:
                kind = Term(about="argument", key=key)
            case [key] if key in names.switches and key not in names.counts:
                raise _Unreadable(f"'{key}' is a switch: write '{key}' or 'not {key}'")
            case [key] if key in names.items and key not in names.counts:
                raise _Unreadable(f"'{key}' is an item, held once or not at all: write 'has {key}'")
            case ["friendship", *_] if "friendship" not in names.counts:
                raise _Unreadable("friendship is asked for by stage: write 'STAGE of CHARACTER'")
            case [key] if not key.isdigit():
                if place.knows("count", key, [*names.counts, *names.numbers, *BUILT_IN_COUNTS]):
                    highest = names.counts[key].max
                kind = Term(about="count", key=key)
            case _:
                raise _Unreadable("write a count, then the sign, then a number: 'coins >= 3'")
        number = read_integer(text, 0, highest, place)
        reached = (replace(kind, at_least=number),)
        passed = (replace(kind, at_least=number + 1),)
        return {
            ">=": reached,
            ">": passed,
            "<": opposite(reached),
            "<=": opposite(passed),
            "=": reached + opposite(passed),
            "!=": opposite(reached + opposite(passed)),
        }[sign]

    def _take(self, token: str) -> bool:
        is_next = bool(self._tokens) and self._tokens[0] == token
        if is_next:
            self._tokens.popleft()
        return is_next

    def _is_a_key_named_not(self) -> bool:
        is_alone = len(self._tokens) < 2 or self._tokens[1] in ("and", "of", ")")
        return is_alone and self._is_key("not")

    def _is_key(self, word: str) -> bool:
        names = self._names
        return any(
            word in keys for keys in (names.switches, names.stages, names.items, names.characters)
        )
