"""A world's own tools: the arguments that each takes, and what it means with them."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import product
from typing import Annotated, Any, Literal, cast

import msgspec
from msgspec.structs import replace

from wulin_schemas.player import Progress
from wulin_schemas.tools import Arguments, ToolCall
from wulin_schemas.world import Argument, Condition, Effect, Term, World, WorldTool
from wulin_story.conditions import terms_in
from wulin_story.progress import holds


def values_of(argument: Argument) -> Sequence[int | str]:
    return argument.options or range(argument.low, argument.high + 1)


def every_arguments(tool: WorldTool) -> Iterator[Arguments]:
    names = [argument.name for argument in tool.arguments]
    for values in product(*map(values_of, tool.arguments)):
        yield dict(zip(names, values, strict=True))


def takes(tool: WorldTool, arguments: Arguments) -> bool:
    return len(arguments) == len(tool.arguments) and all(
        arguments.get(argument.name, "") in values_of(argument) for argument in tool.arguments
    )


def is_open(tool: WorldTool, world: World, progress: Progress) -> bool:
    """Whether its condition holds for some arguments."""
    if all(term.about != "argument" for term in terms_in(tool.when)):
        return holds(tool.when, world, progress)
    return any(holds(bound(tool.when, each), world, progress) for each in every_arguments(tool))


def bound(condition: Condition, arguments: Arguments) -> Condition:
    """With each term about an argument settled."""
    return tuple(_bound_term(term, arguments) for term in condition)


def _bound_term(term: Term, arguments: Arguments) -> Term:
    if term.about == "argument":
        # All of nothing is true, and any of nothing is false.
        is_so = int(arguments[term.key]) >= term.at_least
        return Term(about="all" if is_so else "any", negated=term.negated)
    return replace(term, terms=bound(term.terms, arguments)) if term.terms else term


def effects_of(tool: WorldTool, arguments: Arguments) -> tuple[Effect, ...]:
    return tuple(
        Effect(
            about=effect.about,
            key=str(arguments[effect.key]) if effect.chosen else effect.key,
            by=effect.by * (int(arguments[effect.times]) if effect.times else 1),
        )
        for effect in tool.effects
    )


@lru_cache(maxsize=256)
def struct_of(name: str, tool: WorldTool) -> type[ToolCall]:
    """The same kind of struct as a built-in tool is, so that a model is offered both alike."""
    struct = msgspec.defstruct(
        name,
        [(argument.name, _type_of(argument)) for argument in tool.arguments],
        bases=(ToolCall,),
        namespace={"__doc__": tool.description},
        tag=name,
        frozen=True,
        kw_only=True,
    )
    return cast(type[ToolCall], struct)


def _type_of(argument: Argument) -> Any:
    description = argument.description or None
    if argument.options:
        # Some providers refuse a list of values that names no type.
        meta = msgspec.Meta(description=description, extra_json_schema={"type": "string"})
        return Annotated[Literal[argument.options], meta]
    return Annotated[int, msgspec.Meta(description=description, ge=argument.low, le=argument.high)]
