"""`wulin pal measure`: players over several seeds, side by side."""

import inspect
import re
import runpy
import statistics
import sys
from collections.abc import Sequence
from functools import partial
from itertools import product
from pathlib import Path
from typing import Annotated

import msgspec
from cyclopts import Parameter, validators

from wulin.options import Flag, JsonOption
from wulin.pal.options import ANSWER_TOKENS, EngineOption
from wulin.pal.runs import Run, Setting, play_once
from wulin.printing import say, say_json, say_table
from wulin_pal_engine.installation import HOW_TO_ATTACH
from wulin_paladin import adventures
from wulin_paladin.explorer.exploring import explore
from wulin_paladin.playable import Player
from wulin_schemas.problems import Refusal
from wulin_text.safe import printable_line

MAX_SEEDS = 1000


class Summary(msgspec.Struct, frozen=True, kw_only=True):
    player: str
    runs: int
    finished: int
    mean_score: float
    median_commands_to_finish: float | None
    mean_deaths: float
    mean_refusals: float


async def measure(
    player: str,
    /,
    *others: str,
    seeds: str = "1-5",
    adventure: adventures.Name | None = None,
    game: Path | None = None,
    budget: Annotated[int, Parameter(validator=validators.Number(gte=1))] = 2000,
    answer_tokens: Annotated[int, Parameter(validator=validators.Number(gte=1))] = ANSWER_TOKENS,
    replay: Flag = False,
    server: str | None = None,
    json: JsonOption = False,
    engine: EngineOption = None,
    operator_token: Annotated[str | None, Parameter(env_var="WULIN_OPERATOR_TOKEN")] = None,
) -> None:
    """Let players play the same seeds, and compare them. Exits 1 if a run broke off in an error.

    Parameters
    ----------
    player
        explorer, a litellm model as PROVIDER/MODEL, or a FILE.py that has `async def play(game)`.
    others
        More players.
    seeds
        Such as 1-20 or 3,8,40-45. A seed sets the dice, and chooses lamp's variation.
    adventure
        Default: lamp.
    game
        A game's folder, in place of an adventure.
    budget
        The most lines that a player may send in one run, questions included.
    answer_tokens
        The most tokens in one answer of a model, with its reasoning.
    replay
        Check that each run gives the same digests on a second engine.
    server
        Play on this server, where the runs show on /playthroughs. Default: on this machine.
    operator_token
        For a server on which only the operator starts playthroughs. Prefer the variable.
    """
    if game and (adventure or server):
        raise Refusal("bad_option", "--game goes with neither --adventure nor --server.")
    if engine is None and (replay or not server):
        raise Refusal("no_engine", f"No SDLPAL engine is attached. {HOW_TO_ATTACH}", 501)
    numbers = parse_seeds(seeds)
    players = {name: load_player(name, answer_tokens) for name in (player, *others)}
    chosen = None if game else adventure or "lamp"
    setting = Setting(chosen, budget, replay, engine, game, server, operator_token)
    runs = []
    try:
        for seed, name in product(numbers, players):
            runs.append(run := await play_once(name, players[name], seed, setting))
            news = f"{name}, seed {seed}: {run.error or _ending(run)}"
            print(printable_line(news), file=sys.stderr, flush=True)
    finally:
        # Runs may have cost hours and money, so an interruption still prints those that ended.
        played = dict.fromkeys(run.player for run in runs)
        summaries = [summarise([run for run in runs if run.player == name]) for name in played]
        if runs and json:
            say_json({"adventure": chosen, "budget": budget, "players": summaries, "runs": runs})
        elif runs:
            _print(runs, summaries)
    if any(run.error for run in runs):
        sys.exit(1)


def parse_seeds(text: str) -> list[int]:
    spans = []
    for part in text.split(","):
        found = re.fullmatch(r"\s*([0-9]{1,10})(?:\s*-\s*([0-9]{1,10}))?\s*", part)
        span = range(int(found[1]), int(found[2] or found[1]) + 1) if found else range(0)
        if not span or span[-1] > adventures.MAX_VARIATION:
            detail = f"{part!r} is no seed or range of seeds, from 0 to {adventures.MAX_VARIATION}."
            raise Refusal("bad_seeds", f"{detail} Write, for example, 1-20 or 3,8,40-45.")
        spans.append(span)
    if sum(map(len, spans)) > MAX_SEEDS:
        raise Refusal("bad_seeds", f"At most {MAX_SEEDS:,} seeds are played at once.")
    return list(dict.fromkeys(seed for span in spans for seed in span))


def load_player(name: str, answer_tokens: int = ANSWER_TOKENS) -> Player:
    if name == "explorer":
        return explore
    if name.lower().endswith(".py"):
        try:
            play = runpy.run_path(name).get("play")
        except (SyntaxError, ValueError) as error:
            raise Refusal("bad_player", f"{name} cannot be run as UTF-8 Python: {error}") from None
        if not inspect.iscoroutinefunction(play):
            raise Refusal("bad_player", f"{name} has no `async def play(game)`.")
        return play
    if "/" not in name:
        raise Refusal("bad_player", f"{name!r} is not explorer, PROVIDER/MODEL or FILE.py.")
    from wulin.pal import model_player

    return partial(model_player.play, model=name, answer_tokens=answer_tokens)


def summarise(runs: Sequence[Run]) -> Summary:
    to_finish = [run.commands for run in runs if run.finished]
    return Summary(
        player=runs[0].player,
        runs=len(runs),
        finished=len(to_finish),
        mean_score=round(statistics.fmean(run.score for run in runs), 2),
        median_commands_to_finish=statistics.median(to_finish) if to_finish else None,
        mean_deaths=round(statistics.fmean(run.deaths for run in runs), 2),
        mean_refusals=round(statistics.fmean(run.refusals for run in runs), 2),
    )


def _ending(run: Run) -> str:
    return "error" if run.error else "finished" if run.finished else "unfinished"


def _print(runs: Sequence[Run], summaries: Sequence[Summary]) -> None:
    table = [
        {
            "Player": run.player,
            "Seed": run.seed,
            "Ending": _ending(run),
            "Score": f"{run.score}/{run.of}" if run.of else run.score,
            "Commands": run.commands,
            "Deaths": run.deaths,
            "Refusals": run.refusals,
        }
        | ({} if run.replays is None else {"Replay": "identical" if run.replays else "DIFFERS"})
        | ({"Playthrough": run.playthrough} if run.playthrough else {})
        for run in runs
    ]
    say_table(list(table[0]), [list(row.values()) for row in table], figures=True)
    say("")
    rows = [
        (
            each.player,
            f"{each.finished}/{each.runs}",
            f"{each.mean_score:g}",
            f"{each.median_commands_to_finish:g}" if each.finished else "-",
            f"{each.mean_deaths:g}",
            f"{each.mean_refusals:g}",
        )
        for each in summaries
    ]
    headings = ["Player", "Finished", "Score", "Commands", "Deaths", "Refusals"]
    say_table(headings, rows, figures=True)
    say("Commands: the median of the finished runs. The rest: mean per run.")
