"""A writer's folder, read for the commands that run offline. Each mistake is printed in place."""

from collections.abc import Sequence
from pathlib import Path

import yaml

from wulin.printing import say
from wulin_sandbox.house import HOUSE_FIGHTERS
from wulin_schemas.problems import Refusal
from wulin_schemas.world import Finding, World
from wulin_story.source import walkthrough
from wulin_story.source.findings import Place
from wulin_story.source.nodes import Value
from wulin_story.source.walkthrough import Action, Secret, Walkthrough
from wulin_story.source.world import Reading, read_world
from wulin_story.words import phrases_in
from wulin_worlds.folder import (
    SECRETS_FILE,
    load_files,
    load_walkthrough,
    walkthrough_paths,
    world_paths,
)


def say_finding(path: Path, finding: Finding) -> None:
    say(f"{path}:{finding.line}: {'error' if finding.fatal else 'warning'}: {finding.message}")


def accepted(folder: Path, reading: Reading, more: Sequence[Finding] = ()) -> World:
    findings, paths = [*reading.findings, *more], world_paths(folder)
    for finding in findings:
        say_finding(paths.get(finding.file, folder / finding.file), finding)
    mistakes = sum(finding.fatal for finding in findings)
    if reading.world is None or mistakes:
        raise _too_many(mistakes, folder)
    return reading.world


def world_in(folder: Path, *, quiet: bool = False) -> World:
    """Its fighters are not loaded, since no duel is fought offline. `quiet` hides warnings."""
    reading = read_world(load_files(folder), HOUSE_FIGHTERS)
    return reading.world if quiet and reading.world else accepted(folder, reading)


def walkthrough_in(path: Path, world: World) -> Walkthrough:
    place = Place([], path.name)
    found = walkthrough.read_walkthrough(load_walkthrough(path), world, place)
    _require_clean(path, place)
    return found


def secrets_in(folder: Path, world: World) -> list[Secret]:
    if not (path := walkthrough_paths(folder).get(SECRETS_FILE)):
        return []
    place = Place([], path.name)
    secrets = walkthrough.read_secrets(load_walkthrough(path), world, place)
    texts = "\n".join(load_files(folder).values())
    # Words that were edited out of the story would pass every test.
    for secret in secrets if not place.findings else ():
        if not phrases_in(texts, secret.words):
            secret.place.mistake(f"none of the words of '{secret.key}' is in the world's files")
    _require_clean(path, place)
    return secrets


def action_of(fields: dict[str, str], world: World) -> Action:
    """What a walkthrough's step with these fields would do."""
    place = Place([], "")
    node = yaml.compose(yaml.safe_dump(fields), Loader=yaml.BaseLoader)
    step = walkthrough.read_step(Value(node, place), world)
    if place.findings:
        raise Refusal("bad_step", place.findings[0].message)
    return step.action


def _require_clean(path: Path, place: Place) -> None:
    for finding in place.findings:
        say_finding(path, finding)
    if place.findings:
        raise _too_many(len(place.findings), path)


def _too_many(mistakes: int, path: Path) -> Refusal:
    return Refusal("invalid_world", f"{mistakes} mistake{'s' * (mistakes != 1)} in {path}.")
