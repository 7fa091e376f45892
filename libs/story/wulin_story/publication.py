"""The `world` entity: which edition of the story is in force."""

from dataclasses import dataclass

import msgspec

from wulin_schemas.inbox import Addressee
from wulin_schemas.world import World, WorldPublished
from wulin_story.conditions import is_extended
from wulin_story.rules import STORY_RULES, rules_for


class Publication(msgspec.Struct, frozen=True, kw_only=True):
    edition: int = 0
    world: World | None = None


@dataclass(frozen=True)
class Publish:
    world: World
    only_if_first: bool = False


def initial() -> Publication:
    return Publication()


def decide(command: Publish, state: Publication) -> list[WorldPublished]:
    world = command.world
    if world == state.world or (command.only_if_first and state.world):
        return []
    cast = tuple(cast_of(world).values())
    rules = rules_for(extended=is_extended(world)).version
    return [WorldPublished(rules=rules, edition=state.edition + 1, cast=cast, world=world)]


def cast_of(world: World) -> dict[str, Addressee]:
    characters = world.characters.items()
    return {key: Addressee(key=key, name=c.name, about=c.about) for key, c in characters}


def evolve(state: Publication, event: WorldPublished) -> Publication:
    STORY_RULES.require(event.rules)
    return Publication(edition=event.edition, world=event.world)
