"""A world as a reader of one language meets it: the same logic, with other words.

A text is named by its path, such as `items.fan.name`. A translation is a table of those paths.
"""

import re
from collections.abc import Callable

from msgspec.structs import asdict, replace

from wulin_schemas.languages import DEFAULT_LANGUAGE, LANGUAGES
from wulin_schemas.world import NEVER_OFFERED, Character, Line, Quest, World
from wulin_story.language import language_of

Reword = Callable[[str, str], str]
"""From a text's path and its words to the words that take their place."""

_OTHER_SCRIPT = {"zh-Hans": "zh-Hant", "zh-Hant": "zh-Hans"}


class TranslatedWorld(World, frozen=True, kw_only=True):
    """Never published. `reader` is the player's language, even if the world lacks it."""

    reader: str
    original: World


def in_language(world: World, language: str) -> TranslatedWorld:
    """A text that the language lacks comes in the other Chinese script, or else as it was written.

    A line hears its keywords of every language, since players mix them.
    """
    world = original_of(world)
    own = own_language(world)
    reader = language if language in LANGUAGES else own
    order = [reader] if reader == own else [reader, _OTHER_SCRIPT.get(reader, "")]
    tables = [world.translations.get(each, {}) for each in order]

    def translate(path: str, text: str) -> str:
        if path.endswith(".hears") and ".says." in path:
            return ",".join([text, *(table.get(path, "") for table in world.translations.values())])
        return next((table[path] for table in tables if path in table), text)

    return TranslatedWorld(**asdict(_reworded(world, translate)), reader=reader, original=world)


def original_of(world: World) -> World:
    return world.original if isinstance(world, TranslatedWorld) else world


def reader_of(world: World) -> str:
    return world.reader if isinstance(world, TranslatedWorld) else own_language(world)


def own_language(world: World) -> str:
    world = original_of(world)
    return world.language or language_of(f"{world.title}\n{world.premise}") or DEFAULT_LANGUAGE


def languages_of(world: World) -> list[str]:
    own = own_language(world)
    return [each for each in LANGUAGES if each == own or world.translations.get(each)]


def texts_of(world: World) -> dict[str, str]:
    """All that a player can be shown or be heard to say, by path."""
    texts = {}

    def note(path: str, text: str) -> str:
        texts[path] = text
        return text

    _reworded(world, note)
    return texts


def keywords_in(text: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, map(str.strip, re.split("[,，、]", text)))))


def _reworded(world: World, reword: Reword) -> World:
    def say(path: str, text: str) -> str:
        return reword(path, text) if text else ""

    stages = {key: say(f"stages.{key}", key) for key in world.stages}
    return replace(
        world,
        title=say("title", world.title),
        premise=say("premise", world.premise),
        stage_names={key: name for key, name in stages.items() if name != key},
        items={
            key: replace(item, name=say(f"items.{key}.name", item.name))
            for key, item in world.items.items()
        },
        counts={
            key: replace(count, name=say(f"counts.{key}.name", count.name))
            for key, count in world.counts.items()
        },
        quests=tuple(_quest(quest, _under(f"quests.{quest.key}", say)) for quest in world.quests),
        endings=tuple(
            replace(
                ending,
                title=say(f"endings.{ending.key}.title", ending.title),
                text=say(f"endings.{ending.key}.text", ending.text),
            )
            for ending in world.endings
        ),
        characters={
            key: _character(character, _under(f"characters.{key}", say))
            for key, character in world.characters.items()
        },
    )


def _under(parent: str, say: Reword) -> Reword:
    return lambda path, text: say(f"{parent}.{path}", text)


def _quest(quest: Quest, say: Reword) -> Quest:
    steps = (replace(step, hint=say(f"steps.{step.key}.hint", step.hint)) for step in quest.steps)
    return replace(quest, title=say("title", quest.title), steps=tuple(steps))


def _character(character: Character, say: Reword) -> Character:
    """The persona and the knowledge stay: only a model reads them, and it reads any language."""
    duel = character.duel
    return replace(
        character,
        name=say("name", character.name),
        about=say("about", character.about),
        away=say("away", character.away),
        duel=duel
        and replace(duel, won=say("duel.won", duel.won), lost=say("duel.lost", duel.lost)),
        lines=tuple(
            _line(line, _under(f"says.{line.key}", say)) if line.key else line
            for line in character.lines
        ),
        first_letters={
            name: replace(letter, text=say(f"writes.{name}.text", letter.text))
            for name, letter in character.first_letters.items()
        },
    )


def _line(line: Line, say: Reword) -> Line:
    return replace(
        line,
        hears=keywords_in(say("hears", ", ".join(line.hears))),
        choice=line.choice if line.choice == NEVER_OFFERED else say("choice", line.choice),
        text=say("text", line.text),
    )
