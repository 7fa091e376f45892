"""An interface's own sentences: a TOML table for each language, held to the English one."""

from collections.abc import Iterator
from importlib.resources.abc import Traversable

import msgspec

from wulin_names.languages import DEFAULT_LANGUAGE, LANGUAGES
from wulin_names.tables import IncompleteNames, blanks_in

Words = dict[str, str]
"""By `section.key`."""


def read_words(folder: Traversable) -> dict[str, Words]:
    """Every language's words. Raises `IncompleteNames` if one differs from English in its keys."""
    tables = {language: _read(folder / f"{language}.toml") for language in LANGUAGES}
    for language, words in tables.items():
        if flaws := list(_flaws(words, tables[DEFAULT_LANGUAGE])):
            raise IncompleteNames(f"{folder.name}/{language}.toml: {'; '.join(flaws)}")
    return tables


def _read(file: Traversable) -> Words:
    sections = msgspec.toml.decode(file.read_text(encoding="utf-8-sig"), type=dict[str, Words])
    return {
        f"{name}.{key}": text for name, section in sections.items() for key, text in section.items()
    }


def _flaws(words: Words, english: Words) -> Iterator[str]:
    yield from (f"{key} is unknown" for key in words if key not in english)
    for key, original in english.items():
        if not words.get(key):
            yield f"{key} is missing"
        elif blanks_in(words[key]) != blanks_in(original):
            yield f"{key} does not have the same blanks as in English"
