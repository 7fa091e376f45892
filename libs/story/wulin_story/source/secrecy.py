"""Warns where a world would give away its own checked words."""

from collections.abc import Iterator, Mapping

from wulin_schemas.world import WORLD_FILE, World
from wulin_story.source.findings import Place
from wulin_story.translation import in_language, languages_of
from wulin_story.words import said_in


def check_secrecy(world: World, places: Mapping[str, Place]) -> None:
    """A hint, a persona or a line may tell a password on purpose. These texts are not for that."""
    told = {
        (key, where): None
        for language in (languages_of(world) if world.words else ())
        for where, text in _open_texts(in_language(world, language))
        for key in said_in(text, world)
    }
    for key, where in told:
        places[key].warn(f"'{key}' is no secret: one of its alternatives is in {where}")


def _open_texts(world: World) -> Iterator[tuple[str, str]]:
    yield "the title, which is public", world.title
    yield "the premise, which is public", world.premise
    for key, character in world.characters.items():
        yield f"the public name or 'about' of {key}", f"{character.name}\n{character.about}"
    for key, words in world.words.items():
        yield f"the 'about' of '{key}' in {WORLD_FILE}, which the model reads", words.about
