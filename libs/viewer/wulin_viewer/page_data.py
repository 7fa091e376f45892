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


@cache
def lexicon(language: str) -> Lexicon:
    words = read_words(files("wulin_viewer") / "words")[language]
    return Lexicon(nouns=names(language).table, words=words)


def json_island(element_id: str, value: object) -> Markup:
    """Data in a page. With no `<` in it, no text can close its element."""
    text = msgspec.json.encode(value).decode().replace("<", "\\u003c")
    return Markup('<script type="application/json" id="{}">{}</script>').format(
        element_id, Markup(text)
    )
