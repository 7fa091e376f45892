"""Writes what was played as a walkthrough that expects the same again."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import yaml

from wulin.printing import say
from wulin_characters.offline.walkthroughs import run_walkthrough
from wulin_schemas.player import Progress
from wulin_schemas.problems import Refusal
from wulin_schemas.world import World
from wulin_story.progress import count_of
from wulin_story.source.findings import Place
from wulin_story.source.walkthrough import NONE, Action, read_walkthrough
from wulin_worlds.folder import WALKTHROUGHS_FOLDER, walkthrough_paths


@dataclass(frozen=True)
class Taken:
    """A step, and what came of it."""

    action: Action
    refusals: list[str]
    progress: Progress


async def save(steps: Sequence[Taken], name: str, folder: Path, world: World) -> None:
    name = name.removesuffix(".yaml")
    if not name.replace("-", "").replace("_", "").isalnum() or name.lower() == "secrets":
        raise Refusal("bad_name", "Name it with letters, digits, - and _, and not 'secrets'.")
    if not steps:
        raise Refusal("no_step", "There is no step to save.")
    relative = f"{WALKTHROUGHS_FOLDER}/{name}.yaml"
    if taken := walkthrough_paths(folder).get(relative.lower()):
        raise Refusal("file_exists", f"{taken} exists; choose another name.")
    path, text = folder / relative, _as_yaml(steps, world)
    path.parent.mkdir(exist_ok=True)
    path.write_text(text, encoding="utf-8")
    say(f"Wrote {path}")
    # A model, or an earlier edition, may have done what the scripted lines do not.
    place = Place([], path.name)
    walkthrough = read_walkthrough(text, world, place)
    if place.findings or (await run_walkthrough(walkthrough, world, ())).faults:
        say("It does not pass in scripted mode; `wulin world test` shows where.")


def _as_yaml(steps: Sequence[Taken], world: World) -> str:
    written, before = [], Progress()
    for step in steps:
        expected = {
            "expect": " and ".join(_changes(world, before, step.progress)),
            "refused": ", ".join(step.refusals),
        }
        written.append(step.action.written | {key: text for key, text in expected.items() if text})
        before = step.progress
    written[-1]["ending"] = before.ending or NONE
    return yaml.safe_dump({"steps": written}, allow_unicode=True, sort_keys=False, width=100)


def _changes(world: World, before: Progress, after: Progress) -> Iterator[str]:
    """As terms of a condition."""
    for form, old, new in (
        ("{}", before.switches, after.switches),
        ("has {}", before.items, after.items),
        ("said {}", before.said, after.said),
    ):
        yield from (form.format(key) for key in new if key not in old)
        yield from (f"not {form.format(key)}" for key in old if key not in new)
    for key in world.counts:
        if (number := count_of(key, world, after)) != count_of(key, world, before):
            yield f"{key} = {number}"
    for who, points in after.friendship.items():
        for stage, least in world.stages.items():
            if (points >= least) != (before.friendship_with(who) >= least):
                yield f"{'' if points >= least else 'not '}{stage} of {who}"
