"""What both reports are made of: the page, its words, and cross tables that open replays."""

import zlib
from base64 import b64encode
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

import msgspec
from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from wulin_arena.replay import replay
from wulin_arena.review.sample import Game
from wulin_arena.tournament.table import Score
from wulin_names import names
from wulin_schemas.round_robin import PairingResult
from wulin_text.round_robin import percent, scores
from wulin_text.safe import printable, printable_line
from wulin_viewer.bundle import bundle
from wulin_viewer.page_data import FighterLabel, ViewerData, json_island, lexicon
from wulin_viewer.words import Words, read_words

Examples = Mapping[tuple[str, str], Game]
"""A match of each pairing, by its two names. The game's `side` is that of the first."""

_SHADES = 7


@dataclass(frozen=True)
class Cell:
    percent: int
    shade: int
    record: str
    replay: int


Row = tuple[str, list[Cell | None]]


class Page:
    def __init__(self, language: str) -> None:
        self.names = names(language)
        self._language = language
        self._words = lexicon(language).words | _words()[language]
        self._replays: list[str] = []

    def say(self, key: str, **values: object) -> str:
        return self._words[key].format(**values)

    def cross_table(
        self, order: Sequence[str], pairings: Iterable[PairingResult], examples: Examples
    ) -> list[Row]:
        """Adds the examples to the page's replays."""
        table, replays = scores(order, pairings), {}
        for (first, second), game in examples.items():
            replays[first, second] = replays[second, first] = len(self._replays)
            self._replays.append(self._packed(first, second, game))

        def cell(own: str, other: str) -> Cell | None:
            return _cell(table[own][other], replays[own, other]) if other in table[own] else None

        return [(own, [cell(own, other) for other in order]) for own in order]

    def render(self, template: str, **values: object) -> str:
        data = json_island("replays", self._replays) + json_island(
            "lexicon", lexicon(self._language)
        )
        return (
            _environment()
            .get_template(template)
            .render(
                values,
                t=self.say,
                name_of=self.names.name,
                text_of=self.names.text,
                language=self._language,
                parts=bundle("report.js", "report.css"),
                data=data,
            )
        )

    def _packed(self, first: str, second: str, game: Game) -> str:
        a, b = map(printable_line, (first, second) if game.side == "a" else (second, first))
        map_name = self.names.name("map", game.setup.map)
        showing = ViewerData(
            replay=replay(game.setup, game.recording),
            fighters={"a": FighterLabel(a), "b": FighterLabel(b)},
        )
        content = {
            # Isolated, so that a right-to-left name cannot reorder the words around it.
            "title": self.say("stage.title", a=f"\u2068{a}\u2069", b=f"\u2068{b}\u2069"),
            "caption": f"{map_name} · {self.say('stage.seed', seed=game.setup.seed)}",
            "showing": showing,
        }
        return b64encode(zlib.compress(msgspec.json.encode(content), 9)).decode()


def _cell(score: Score, replay: int) -> Cell:
    share = percent(score)
    record = f"{score.wins}–{score.losses}–{score.draws}"
    return Cell(share, round(share * (_SHADES - 1) / 100), record, replay)


@cache
def _words() -> dict[str, Words]:
    return read_words(files(__package__) / "words")


@cache
def _environment() -> Environment:
    return Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=_without_controls,
    )


def _without_controls(value: object) -> object:
    """A control character in a name or in code is shown by its escape, and does nothing."""
    return printable(value) if isinstance(value, str) and not isinstance(value, Markup) else value
