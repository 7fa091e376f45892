"""What the conditions of a world speak of. `progress.holds` tells whether one is met."""

from collections.abc import Iterator

from msgspec.structs import replace

from wulin_schemas.world import Condition, Term, World
from wulin_story.rules import LATER_TOOLS

_FIRST_TERMS = ("switch", "item", "stage")


def all_of(condition: Condition) -> Term:
    return condition[0] if len(condition) == 1 else Term(about="all", terms=condition)


def any_of(*conditions: Condition) -> Condition:
    if len(conditions) == 1:
        return conditions[0]
    return (Term(about="any", terms=tuple(map(all_of, conditions))),)


def opposite(condition: Condition) -> Condition:
    term = all_of(condition)
    return (replace(term, negated=not term.negated),)


def terms_in(condition: Condition) -> Iterator[Term]:
    """At every depth."""
    for term in condition:
        yield term
        if term.terms:
            yield from terms_in(term.terms)


def terms_of(world: World) -> Iterator[Term]:
    return (term for condition in _conditions_of(world) for term in terms_in(condition))


def is_extended(world: World) -> bool:
    """Whether it says anything that version 1 of the rules has no word for."""
    cast = world.characters.values()
    return bool(
        world.counts
        or world.words
        or world.tools
        or any(character.delays or character.first_letters for character in cast)
        or any(permit.tool in LATER_TOOLS for each in cast for permit in each.permits)
        or any(term.about not in _FIRST_TERMS for term in terms_of(world))
    )


def _conditions_of(world: World) -> Iterator[Condition]:
    for character in world.characters.values():
        yield character.reachable_when
        for parts in (character.permits, character.knowledge, character.lines, character.delays):
            yield from (part.when for part in parts)
        yield from (letter.when for letter in character.first_letters.values())
    for quest in world.quests:
        yield quest.begins_when
        yield from (step.done_when for step in quest.steps)
    yield from (ending.when for ending in world.endings)
    yield from (words.when for words in world.words.values())
    yield from (tool.when for tool in world.tools.values())
