"""The `world` entity: which edition of the story is in force."""

from dataclasses import dataclass

import msgspec

from wulin_schemas.inbox import Addressee
from wulin_schemas.world import World, WorldPublished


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
    cast = (Addressee(key=key, name=c.name, about=c.about) for key, c in world.characters.items())
    return [WorldPublished(edition=state.edition + 1, cast=tuple(cast), world=world)]


def evolve(state: Publication, event: WorldPublished) -> Publication:
    return Publication(edition=event.edition, world=event.world)
