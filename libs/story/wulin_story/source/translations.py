"""Reads a world's `languages/*.yaml`, and reports what each of them lacks."""

import re
from collections.abc import Mapping
from functools import lru_cache
from itertools import groupby

import yaml

from wulin_schemas.languages import DEFAULT_LANGUAGE, LANGUAGES
from wulin_schemas.world import LANGUAGES_FOLDER, WORLD_FILE, Finding, World
from wulin_story.language import language_of
from wulin_story.source.character import MAX_NAME_CHARS, check_choice
from wulin_story.source.findings import Place, advice
from wulin_story.source.nodes import Value, read_yaml
from wulin_story.source.wrapping import unwrap
from wulin_story.translation import own_language, texts_of

_MAX_ENTRIES = 1_000
_BY_LOWER_CASE = {language.lower(): language for language in LANGUAGES}
_ONE_LINE_FIELDS = ("name", "about", "title", "hint", "choice")
_SAYS = re.compile(r"\s*#+\s*says\b", re.I)


def read_language(value: Value) -> str:
    """The `language` of world.yaml."""
    tag = value.text().lower()
    return _BY_LOWER_CASE[tag] if tag and value.place.knows("language", tag, _BY_LOWER_CASE) else ""


def read_translations(
    world: World, files: Mapping[str, str], findings: list[Finding]
) -> dict[str, dict[str, str]]:
    originals = tuple(texts_of(world))
    tables = {}
    for path in sorted(path for path in files if path.startswith(f"{LANGUAGES_FOLDER}/")):
        place = Place(findings, path)
        language = _BY_LOWER_CASE.get(path.partition("/")[2].removesuffix(".yaml"))
        if language is None:
            names = ", ".join(f"{each}.yaml" for each in LANGUAGES)
            place.warn(f"this file is not read: a translation is one of {names}")
        else:
            whole = language != own_language(world)
            tables[language], found = _read_file(path, files[path], originals, whole)
            findings += found
            _check_words(world, language, place)
    if tables.keys() - {own_language(world)}:
        _report_lines_without_keys(world, files, findings)
    return tables


@lru_cache(maxsize=8)
def _read_file(
    path: str, text: str, originals: tuple[str, ...], whole: bool
) -> tuple[dict[str, str], list[Finding]]:
    """Cached, since a designer's every save reads the world again, and this is most of the work."""
    place, reader = Place([], path), _Reader(originals)
    if root := read_yaml(text, place):
        reader.read(root, "")
        if whole:
            reader.report_missing()
    return reader.texts, place.findings


class _Reader:
    def __init__(self, originals: tuple[str, ...]) -> None:
        self.texts: dict[str, str] = {}
        self._originals = originals
        self._places: dict[str, Place] = {}

    def read(self, value: Value, path: str) -> None:
        self._places[path] = value.place
        if path in self._originals:
            self._read_text(value, path)
            return
        prefix = f"{path}." if path else ""
        below = (each.removeprefix(prefix) for each in self._originals if each.startswith(prefix))
        known = dict.fromkeys(each.partition(".")[0] for each in below)
        for key, entry in value.entries(_MAX_ENTRIES).items():
            if key in known:
                self.read(entry, prefix + key)
            else:
                entry.place.warn(f"the world has no text '{prefix}{key}'; {advice(key, known)}")

    def report_missing(self) -> None:
        missing = (path.rpartition(".") for path in self._originals if path not in self.texts)
        for parent, paths in groupby(missing, key=lambda parts: parts[0]):
            nearest = parent
            while nearest not in self._places:
                nearest = nearest.rpartition(".")[0]
            fields = ", ".join(parts[2] for parts in paths)
            self._places[nearest].warn(f"not translated: {f'{parent}: ' if parent else ''}{fields}")

    def _read_text(self, value: Value, path: str) -> None:
        field = path.rpartition(".")[2]
        if field == "hears" and isinstance(value.node, yaml.SequenceNode):
            text = ", ".join(word.text() for word in value.items())
        else:
            text = unwrap(value.text().split("\n"))
        if field in _ONE_LINE_FIELDS:
            text = " ".join(text.split("\n"))
        if field == "choice":
            check_choice(text, value.place)
        if re.fullmatch(r"characters\.\w+\.name", path) and len(text) > MAX_NAME_CHARS:
            value.place.mistake(f"the name is longer than {MAX_NAME_CHARS} characters")
        if text:
            self.texts[path] = text


def _check_words(world: World, language: str, place: Place) -> None:
    """A riddle that is asked in a language needs an answer in it. A number does for any."""
    for key, words in world.words.items():
        if not any(_could_be_in(language, phrase) for phrase in words.accepts):
            place.warn(f"the words '{key}' accept nothing in {language}; add it in {WORLD_FILE}")


def _could_be_in(language: str, phrase: str) -> bool:
    if phrase.isascii() and any(map(str.isalpha, phrase)):
        return language == DEFAULT_LANGUAGE
    return language_of(phrase, language) == language


def _report_lines_without_keys(
    world: World, files: Mapping[str, str], findings: list[Finding]
) -> None:
    for key, character in world.characters.items():
        path = f"characters/{key}.md"
        numbered = enumerate(files.get(path, "").split("\n"), 1)
        headings = (number for number, text in numbered if _SAYS.match(text))
        for number, line in zip(headings, character.lines, strict=False):
            if not line.key:
                Place(findings, path, number).warn("to be translated, this line needs a '- key:'")
