"""`wulin pal list`, `report`, `transcript`, `compare` and `replay`."""

import statistics
from collections.abc import Iterator
from contextlib import AsyncExitStack

from wulin.client import DEFAULT_SERVER, Client
from wulin.options import Flag, JsonOption, Repeated, ServerOption
from wulin.pal.options import EngineOption, GameOption, TokenOption
from wulin.printing import say, say_json, say_lines, say_table
from wulin_client.paladin import Playthrough
from wulin_pal_engine.games import adventure_folder
from wulin_pal_engine.installation import Installation
from wulin_pal_engine.session import open_session
from wulin_schemas.playthrough import (
    ComparedAgent,
    Comparison,
    GameInfo,
    PlaythroughDiagnosis,
    PlaythroughPage,
    PlaythroughSummary,
)
from wulin_text.paladin import dialog_line


async def list_(
    *,
    agent: str | None = None,
    before: str | None = None,
    limit: int = 100,
    json: JsonOption = False,
    server: ServerOption = DEFAULT_SERVER,
) -> None:
    """List playthroughs, newest first.

    Parameters
    ----------
    agent
        Only those with this label.
    before
        Only those older than this one.
    """
    async with Client(server) as wulin:
        query = {"agent": agent, "before": before, "limit": limit}
        page = await wulin.call("GET", "/playthroughs", PlaythroughPage, query=query)
    if json:
        return say_json(page)
    rows = [
        (p.id, p.agent, p.seed, _state(p), p.commands, p.scene, _score(p), _ending(p))
        for p in page.playthroughs
    ]
    say_table(["Id", "Agent", "Seed", "State", "Commands", "Scene", "Score", "Ending"], rows)
    if page.next:
        say(f"There are more: --before {page.next}")
    return None


def _state(run: PlaythroughSummary) -> str:
    return "stopped" if run.stopped else "open"


def _ending(run: PlaythroughSummary) -> str:
    return "finished" if run.finished else "-"


def _score(run: PlaythroughSummary) -> str:
    return f"{run.score}/{run.milestones}" if run.milestones else str(run.score)


async def report(
    id: str | None = None,
    /,
    *,
    json: JsonOption = False,
    token: TokenOption = None,
    server: ServerOption = DEFAULT_SERVER,
) -> None:
    """Show a playthrough's refused commands by reason, its loops and its stalls."""
    async with Client(server, token) as wulin:
        diagnosis = await Playthrough(wulin, id).diagnosis()
    if json:
        say_json(diagnosis)
    else:
        say_lines(_findings(diagnosis))


def _findings(diagnosis: PlaythroughDiagnosis) -> Iterator[str]:
    run = diagnosis.playthrough
    yield (
        f"{run.id}: {run.commands} commands in {run.clock_ms // 1000} s of game time; "
        f"{run.deaths} deaths, {run.loads} loads, {run.refusals} refusals"
    )
    yield f"{_state(run)}, with a score of {_score(run)}"
    yield from (f"refused {n} times: {reason}" for reason, n in diagnosis.refused.items())
    yield from (f"interrupted {n} times: {reason}" for reason, n in diagnosis.interrupted.items())
    for loop in diagnosis.loops:
        yield f"loop: commands {loop.first}-{loop.last} repeat every {loop.period}"
    for stall in diagnosis.stalls:
        yield f"stall: commands {stall.first}-{stall.last} found nothing new in scene {stall.scene}"


async def transcript(*, token: TokenOption = None, server: ServerOption = DEFAULT_SERVER) -> None:
    """Print your playthrough's commands and dialog."""
    async with Client(server, token) as wulin:
        async for entry in Playthrough(wulin).transcript():
            heading = f"{entry.number}> {entry.command}  ({entry.detail})"
            say_lines([heading, *map(dialog_line, entry.dialog)])


async def compare(
    *milestones: str,
    agent: Repeated = (),
    json: JsonOption = False,
    server: ServerOption = DEFAULT_SERVER,
) -> None:
    """Tabulate playthroughs by agent: commands to each milestone, deaths, loads and refusals.

    Parameters
    ----------
    milestones
        Such as scene:2, item:古玉 or boss=battle:1. A battle counts once it is won.
    agent
        Only this label. May be repeated.
    """
    async with Client(server) as wulin:
        query = {"milestone": list(milestones), "agent": list(agent)}
        comparison = await wulin.call("GET", "/playthroughs/comparison", Comparison, query=query)
    if json:
        return say_json(comparison)
    agents = comparison.agents
    labels = list(agents[0].runs[0].milestones) if agents else []
    headings = ["Agent", "Data", "Runs", *labels, "Commands", "Deaths", "Loads", "Refusals"]
    say_table(headings, [_compared_row(each, labels) for each in agents])
    say("Milestones: median commands (runs that got there). The rest: mean per run.")
    for label in labels:
        if not any(run.milestones[label] for each in agents for run in each.runs):
            say(f"No run has reached {label}. Is it spelt as in the game?")
    return None


def _compared_row(agent: ComparedAgent, labels: list[str]) -> list[object]:
    row: list[object] = [agent.agent, agent.data_hash[:6], len(agent.runs)]
    for label in labels:
        reached = [number for run in agent.runs if (number := run.milestones[label])]
        row.append(f"{statistics.median(reached):g} ({len(reached)})" if reached else "-")
    for total in ("commands", "deaths", "loads", "refusals"):
        mean = statistics.mean(getattr(run.playthrough, total) for run in agent.runs)
        row.append(f"{round(mean, 1):g}")
    return row


async def replay(
    id: str | None = None,
    /,
    *,
    watch: Flag = False,
    engine: EngineOption = None,
    game: GameOption = None,
    token: TokenOption = None,
    server: ServerOption = DEFAULT_SERVER,
) -> None:
    """Run a playthrough again on this machine's engine. Exits 1 at the first difference.

    Parameters
    ----------
    id
        Default: the token's own. An auditor's token replays anyone's.
    watch
        Show it in a window, in real time.
    """
    async with Client(server, token) as wulin, AsyncExitStack() as held:
        playthrough = Playthrough(wulin, id)
        first = await anext(playthrough.record())
        if first.adventure:
            game = held.enter_context(adventure_folder(first.adventure, first.variation))
        commands = await replay_record(playthrough, Installation.at(engine, game), watch=watch)
    say(f"Identical: all {commands} commands end in the recorded state.")


async def replay_record(
    playthrough: Playthrough, installation: Installation, *, watch: bool = False
) -> int:
    """The number of commands. Raises `Divergence` at the first that ends otherwise."""
    pages = [page async for page in playthrough.record()]
    installation = installation.as_recorded(pages[0].data_hash)
    info = pages[0].game or GameInfo()
    async with open_session(installation, pages[0].seed, window=watch, info=info) as session:
        session.check_title(pages[0].digest)
        await session.set_fast_forward(not watch)
        for played in (played for page in pages for played in page.commands):
            await session.repeat(played)
        return session.next_number - 1
