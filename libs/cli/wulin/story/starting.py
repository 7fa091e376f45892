"""Where an offline story starts, and who speaks for its characters."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter
from msgspec.structs import replace

from wulin.options import Flag
from wulin.story.folder import action_of, walkthrough_in
from wulin_characters.model import Model
from wulin_characters.offline.metering import ChatModel
from wulin_characters.offline.session import Session
from wulin_characters.settings import ModelSettings
from wulin_runtime.settings import read_settings
from wulin_schemas.problems import Refusal
from wulin_schemas.world import World
from wulin_story.source.findings import advice
from wulin_story.source.walkthrough import Action
from wulin_worlds.folder import walkthrough_paths

AfterOption = Annotated[
    str | None,
    Parameter(help="Start after a walkthrough, by name or path. NAME:5 plays its first 5 steps."),
]
GivenOption = Annotated[
    str | None,
    Parameter(help="Start where this condition holds, such as 'has fan and friend of shu'."),
]
ScriptedOption = Annotated[
    Flag, Parameter(help="Characters say their scripted lines, even if WULIN_MODEL is set.")
]


def opening_actions(
    folder: Path, world: World, after: str | None, given: str | None
) -> list[Action]:
    actions = _actions_after(folder, world, after) if after else []
    return [*actions, action_of({"given": given}, world)] if given else actions


async def started(world: World, actions: Sequence[Action], model: Model | None = None) -> Session:
    """The way to the start is scripted, so that it is the same each time and costs nothing."""
    session = Session(world)
    for action in actions:
        await session.do(action)
    if model:
        session.hand_over_to(model)
    return session


def configured_model(name: str | None = None) -> ChatModel | None:
    """By the same `WULIN_MODEL*` variables as a server's."""
    settings = read_settings(ModelSettings, os.environ)
    if not (name := name or settings.model):
        return None
    if settings.model and name.partition("/")[0] != settings.model.partition("/")[0]:
        # One provider's key must not go to another.
        settings = replace(settings, model_api_key=None, model_api_base=None)
    # Importing it takes seconds.
    from wulin_characters.language_model import LanguageModel

    return LanguageModel(name, settings)


def _actions_after(folder: Path, world: World, after: str) -> list[Action]:
    name, colon, count = after.rpartition(":")
    if not (colon and count.isdecimal() and len(count) < 10):
        name, count = after, ""
    known = {path.stem.lower(): path for path in walkthrough_paths(folder).values()}
    known.pop("secrets", None)
    path = known.get(name.lower(), Path(name))
    if not path.is_file():
        detail = f"There is no walkthrough '{name}'; {advice(name, known)}"
        raise Refusal("no_such_walkthrough", detail)
    steps = walkthrough_in(path, world).steps
    if count and int(count) > len(steps):
        raise Refusal("no_such_step", f"{path} ends at step {len(steps)}.")
    return [step.action for step in steps[: int(count) if count else None]]
