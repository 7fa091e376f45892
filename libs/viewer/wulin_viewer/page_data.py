"""What a page hands to the viewer's script."""

from functools import cache
from importlib.resources import files

import msgspec
from markupsafe import Markup

from wulin_names import Entry, names
from wulin_schemas.combat import Replay, Side
from wulin_schemas.report import Diagnosis
from wulin_schemas.review import Review
from wulin_viewer.words import Words, read_words

STATIC = files("wulin_viewer") / "static"


class FighterLabel(msgspec.Struct, frozen=True):
    """How a fighter is announced. `url` is its page, if it has one."""

    name: str
    url: str | None = None
    house: bool = False


class ViewerData(msgspec.Struct, frozen=True, kw_only=True):
    replay: Replay
    fighters: dict[Side, FighterLabel]
    diagnoses: dict[Side, Diagnosis] | None = None
    review: Review | None = None
    frame: int | None = None
    """Where it opens, unless the address says."""


class Lexicon(msgspec.Struct, frozen=True, kw_only=True):
    nouns: dict[str, dict[str, Entry]]
    words: Words
    house: dict[str, str] = {}
    """The names of the house fighters, by id."""


@cache
def lexicon(language: str) -> Lexicon:
    words = read_words(files("wulin_viewer") / "words")[language]
    nouns = names(language).table
    house = {
        f"{sect}_{strength}": words["stage.house_name"].format(
            sect=nouns["sect"][sect].name, strength=nouns["strength"][strength].name
        )
        for sect in nouns["sect"]
        for strength in nouns["strength"]
    }
    return Lexicon(nouns=nouns, words=words, house=house)


def json_island(element_id: str, value: object) -> Markup:
    """Data in a page. With no `<` in it, no text can close its element."""
    text = msgspec.json.encode(value).decode().replace("<", "\\u003c")
    return Markup('<script type="application/json" id="{}">{}</script>').format(
        element_id, Markup(text)
    )
