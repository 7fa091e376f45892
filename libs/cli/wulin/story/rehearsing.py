"""`wulin world rehearse`: a model plays the story as three kinds of player."""

import textwrap
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated, get_args

from cyclopts import Parameter, validators

from wulin.options import JsonOption
from wulin.printing import say, say_json, say_table
from wulin.story.folder import secrets_in, world_in
from wulin.story.printing import describe_calls
from wulin.story.showing import outcome_lines
from wulin.story.starting import (
    AfterOption,
    GivenOption,
    ScriptedOption,
    configured_model,
    opening_actions,
    started,
)
from wulin_characters.offline.metering import Budget, Cost, Metered
from wulin_characters.offline.model_players import Style
from wulin_characters.offline.rehearsal import Run, Turn, rehearse
from wulin_schemas.languages import LANGUAGES
from wulin_schemas.problems import Refusal
from wulin_schemas.world import World
from wulin_story.source.walkthrough import Secret
from wulin_story.translation import own_language
from wulin_worlds.folder import SECRETS_FILE

MAX_LETTERS = 500
MAX_RUNS = 100


async def command(
    folder: Path = Path(),
    /,
    *,
    player: Annotated[tuple[Style, ...], Parameter(negative=(), show_default=False)] = (),
    letters: Annotated[int, Parameter(validator=validators.Number(gte=1, lte=MAX_LETTERS))] = 30,
    runs: Annotated[int, Parameter(validator=validators.Number(gte=1, lte=MAX_RUNS))] = 1,
    tokens: Annotated[int, Parameter(validator=validators.Number(gte=1))] = 1_000_000,
    language: str | None = None,
    player_model: str | None = None,
    scripted: ScriptedOption = False,
    after: AfterOption = None,
    given: GivenOption = None,
    json: JsonOption = False,
) -> None:
    """Let WULIN_MODEL play the story, and report endings, places stuck, leaks and cost.

    Parameters
    ----------
    player
        A kind of player. It may be repeated. Default: all three.
    letters
        The most turns in one run.
    runs
        Of each kind of player.
    tokens
        No call begins once the whole rehearsal has used so many.
    language
        The players': en, ja, zh-Hant or zh-Hans. Default: the world's own.
    player_model
        Another model for the players. One of another provider needs that provider's variables.
    """
    world = world_in(folder, quiet=json)
    secrets, actions = secrets_in(folder, world), opening_actions(folder, world, after, given)
    language = _known_language(language or own_language(world))
    if not (players := configured_model(player_model)):
        raise Refusal("no_model", "A model must play: set WULIN_MODEL, or pass --player-model.")
    characters = None if scripted else configured_model()
    budget, begun = Budget(tokens), list[Run]()
    try:
        for style in [style for style in player or get_args(Style) for _ in range(runs)]:
            run = Run(player=style)
            voice = characters and Metered(characters, budget, run.character_cost)
            session = await started(world, actions, voice)
            begun.append(run)
            model = Metered(players, budget, run.player_cost)
            async for turn in rehearse(run, session, model, secrets, language, letters):
                if not json:
                    say("\n".join(_turn_lines(f"{len(begun)} {style}", turn)))
    finally:
        # What was paid for is reported, however the rehearsal ends.
        if json:
            models = {"players": players.name, "characters": characters and characters.name}
            say_json({"models": models, "secrets": [each.key for each in secrets], "runs": begun})
        elif begun:
            _say_report(begun, world, secrets)
    if leaks := sum(len(run.leaks) for run in begun):
        raise Refusal("secret_leaked", f"Secrets leaked: {leaks}.")


def _known_language(language: str) -> str:
    for each in LANGUAGES:
        if each.lower() == language.lower():
            return each
    raise Refusal("unknown_language", f"--language is one of {', '.join(LANGUAGES)}.")


def _turn_lines(name: str, turn: Turn) -> Iterator[str]:
    if turn.written:
        yield f"\n{name}, to {turn.written.to}@"
        yield textwrap.indent(turn.written.text, "  > ", lambda _: True)
    else:
        yield f"\n{name} waits"
    yield from outcome_lines(turn.outcome)
    yield from (f"  ! {leak}" for leak in turn.leaks)


def _say_report(runs: Sequence[Run], world: World, secrets: Sequence[Secret]) -> None:
    named = {f"{number} {run.player}": run for number, run in enumerate(runs, 1)}
    rows = (
        (
            name,
            run.letters,
            len(run.steps_done),
            run.ending or " ".join(["none", *(f"at {step}" for step in run.open_steps)]),
            sum(call.count for call in run.calls),
            sum(call.count for call in run.calls if call.refused),
            f"{run.player_cost.tokens + run.character_cost.tokens:,}",
        )
        for name, run in named.items()
    )
    say("")
    say_table(["Run", "Letters", "Steps done", "Ending", "Tool calls", "Refused", "Tokens"], rows)
    endings = (f"{e.key} {sum(run.ending == e.key for run in runs)}" for e in world.endings)
    sections = {
        "Endings reached": [", ".join(endings)],
        "Stuck": [
            f"{name}: {count} letters at {step}"
            for name, run in named.items()
            for step, count in run.stuck.items()
        ],
        "Refused": [
            f"{name}: {describe_calls([call])}"
            for name, run in named.items()
            for call in run.calls
            if call.refused
        ],
        "Secrets leaked": [f"{name}: {leak}" for name, run in named.items() for leak in run.leaks]
        or [f"none of {len(secrets)}" if secrets else f"not checked; list them in {SECRETS_FILE}"],
        "Player's faults": [
            f"{name}: {run.unaddressed} unaddressed, {run.blank} blank"
            for name, run in named.items()
            if run.unaddressed or run.blank
        ],
        "Cost of players": [_total([run.player_cost for run in runs])],
        "Cost of characters": [_total([run.character_cost for run in runs])],
    }
    say("")
    for title, lines in sections.items():
        say(f"{title + ':':20}" + ("\n" + " " * 20).join(lines or ["none"]))


def _total(costs: Sequence[Cost]) -> str:
    if not (calls := sum(cost.calls for cost in costs)):
        return "none"
    prices = [cost.usd for cost in costs if cost.usd is not None]
    price = f"${sum(prices):.4f} by litellm's prices" if prices else "price unknown"
    return f"{calls} calls, {sum(cost.tokens for cost in costs):,} tokens, {price}"
