"""The keys that a phrase of a world may name."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

from wulin_schemas.world import Argument, Count, World, WorldTool


@dataclass(frozen=True)
class Vocabulary:
    """The keys that a world declares, whose file is being read, and which tool's `arguments`."""

    stages: Collection[str]
    items: Collection[str]
    switches: Collection[str]
    characters: Collection[str]
    speaker: str | None = None
    counts: Mapping[str, Count] = field(default_factory=dict)
    words: Collection[str] = ()
    tools: Mapping[str, WorldTool] = field(default_factory=dict)
    arguments: Mapping[str, Argument] = field(default_factory=dict)

    @property
    def numbers(self) -> list[str]:
        """The arguments that are numbers."""
        return [name for name, argument in self.arguments.items() if not argument.options]


def vocabulary_of(world: World, speaker: str | None = None) -> Vocabulary:
    return Vocabulary(
        world.stages,
        world.items,
        world.switches,
        world.characters,
        speaker,
        world.counts,
        world.words,
        world.tools,
    )
