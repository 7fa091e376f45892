"""A made-up correspondence: small talk, with facts and their look-alikes planted in it."""

import random
import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import yaml

from wulin_characters.model import Answer
from wulin_sandbox.house import HOUSE_FIGHTERS
from wulin_schemas.player import Utterance
from wulin_schemas.world import World
from wulin_story.persona import Scene
from wulin_story.recall.terms import sentences_of
from wulin_story.source.world import read_world
from wulin_story.translation import in_language
from wulin_worlds.folder import SHIPPED_WORLD, load_files

_FACTS = Path(__file__).parent / "memory_facts"
_DISTRACTORS_OF_A_KIND = 15
_DEEP_BYTES = 2_000


@dataclass(frozen=True)
class Fact:
    statement: str
    question: str
    asked_in: str
    """The question, between sentences of small talk."""


@dataclass(frozen=True)
class Correspondence:
    exchanges: list[tuple[str, str]]
    facts: list[Fact]
    goodbye: str


class EchoModel:
    """A model that writes what it is given, and takes no notes."""

    name = "scribe"

    def __init__(self, text: str) -> None:
        self._text = text

    async def answer(self, scene: Scene) -> Answer:
        return Answer(Utterance(text=self._text), final=True)

    async def condense(self, scene: Scene) -> Answer:
        return Answer(Utterance(text=""))

    async def check(self) -> str:
        return "It needs nothing."


def plant(facts: str, language: str, letters: int, rng: random.Random) -> Correspondence:
    """A third of the facts are postscripts, a third deep in long letters, a third in short ones."""
    filler = _read("filler")[language]
    space = filler["space"]

    def filled(template: str) -> str:
        text = re.sub(r"{(\w+)}", lambda gap: rng.choice(filler["words"][gap[1]]), template)
        return text[0].upper() + text[1:]

    def talk(sentences: int) -> list[str]:
        return [filled(rng.choice(filler["talk"])) for _ in range(sentences)]

    texts = {
        "player": [talk(rng.choice((3, 6, 10, 20))) for _ in range(letters)],
        "character": [talk(rng.randint(4, 10)) for _ in range(letters)],
    }
    for sentence in _other_prose(facts, language):
        sentences = rng.choice(texts[rng.choice(("player", "player", "character"))])
        sentences.insert(rng.randrange(len(sentences)), sentence)
    planted: list[Fact] = []
    for kind in _read(facts)[language]:
        own = texts[kind.get("by", "player")]
        for sentences in rng.choices(own, k=_DISTRACTORS_OF_A_KIND):
            sentences.insert(rng.randrange(len(sentences)), filled(kind["like"]))
        for statement, question in kind["facts"]:
            sentences = rng.choice(own)
            if len(planted) % 3 == 0:
                sentences.append(f"\n\n{filler['postscript']}{statement}")
            elif len(planted) % 3 == 1:
                while len(space.join(sentences).encode()) < _DEEP_BYTES:
                    sentences += talk(1)
                sentences += [statement, *talk(10)]
            else:
                sentences.insert(rng.randrange(len(sentences)), statement)
            planted.append(Fact(statement, question, space.join([*talk(2), question, *talk(1)])))
    written = zip(*(map(space.join, each) for each in texts.values()), strict=True)
    return Correspondence(list(written), planted, space.join(talk(2)))


def _other_prose(facts: str, language: str) -> list[str]:
    """Made-up small talk repeats itself. With these, a fact is not the only thing that is new."""
    others = _read("tuning")[language] if facts != "tuning" else []
    statements = [statement for kind in others for statement, _ in kind["facts"]]
    cast = in_language(world_in(SHIPPED_WORLD), language).characters.values()
    lines = (line.text for character in cast for line in character.lines)
    return [*statements, *(sentence for line in lines for sentence in sentences_of(line))]


@cache
def world_in(folder: Path) -> World:
    world = read_world(load_files(folder), HOUSE_FIGHTERS).world
    assert world
    return world


@cache
def _read(name: str) -> Any:
    return yaml.safe_load((_FACTS / f"{name}.yaml").read_text(encoding="utf-8"))
