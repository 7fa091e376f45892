"""Reading a language's table, and holding it to the rules' own list of nouns."""

from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from string import Formatter

import msgspec

from wulin_names.languages import DEFAULT_LANGUAGE, LANGUAGES
from wulin_names.nouns import FIGURES, NOUNS


class Entry(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """`text` describes the noun. For a reason, it states the rule."""

    name: str
    text: str


Table = dict[str, dict[str, Entry]]


class IncompleteNames(Exception):
    """A table lacks something, or has something that the rules do not."""


class Names(msgspec.Struct, frozen=True):
    """One language, by kind and then by key. An unknown kind or key is a KeyError."""

    language: str
    table: Table

    def name(self, kind: str, key: str) -> str:
        return self.table[kind][key].name

    def text(self, kind: str, key: str) -> str:
        return self.table[kind][key].text


@cache
def names(language: str = DEFAULT_LANGUAGE) -> Names:
    """The table of one of `LANGUAGES`, with the rules' numbers filled in."""
    table = read_table(language)
    english = table if language == DEFAULT_LANGUAGE else read_table(DEFAULT_LANGUAGE)
    if flaws := list(flaws_of(table, english)):
        raise IncompleteNames(f"{language}.toml: {'; '.join(flaws)}")
    filled = {
        kind: {
            key: Entry(table[kind][key].name, table[kind][key].text.format_map(FIGURES | own))
            for key, own in nouns.items()
        }
        for kind, nouns in NOUNS.items()
    }
    return Names(language, filled)


def check_complete() -> None:
    """Raise `IncompleteNames` unless every language has every noun."""
    for language in LANGUAGES:
        names(language)


def read_table(language: str) -> Table:
    source = files("wulin_names").joinpath(f"{language}.toml").read_text(encoding="utf-8-sig")
    return msgspec.toml.decode(source, type=Table)


def flaws_of(table: Table, english: Table) -> Iterator[str]:
    for kind, entries in table.items():
        yield from (f"{kind}.{key} is unknown" for key in entries if key not in NOUNS.get(kind, ()))
    for kind, nouns in NOUNS.items():
        for key, own in nouns.items():
            entry = table.get(kind, {}).get(key)
            if entry is None or not entry.name or not entry.text:
                yield f"{kind}.{key} is missing"
            elif unknown := blanks_in(entry.text) - FIGURES.keys() - own.keys():
                yield f"{kind}.{key} quotes the unknown number {min(unknown)}"
            elif blanks_in(entry.text) != blanks_in(english.get(kind, {}).get(key, entry).text):
                yield f"{kind}.{key} does not quote the same numbers as in English"
            elif any(char.isdigit() for char in entry.text):
                yield f"{kind}.{key} spells out a number that should come from the rules"


def blanks_in(text: str) -> set[str]:
    """The name of each `{blank}`."""
    return {name for _, name, _, _ in Formatter().parse(text) if name is not None}
