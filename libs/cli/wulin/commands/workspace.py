"""`wulin workspace`: a folder in which a terminal agent plays."""

import os
import shlex
import sys
from pathlib import Path
from typing import Annotated

from cyclopts import App, Parameter, validators

from wulin.client import DEFAULT_SERVER
from wulin.options import Flag
from wulin_arena.fighter import MAX_NAME_CHARS
from wulin_schemas.problems import Refusal
from wulin_workspace import creating, running

command = App(name="workspace", help="Run a terminal agent that plays through a mailbox folder.")


@command.command
async def init(
    folder: Path,
    /,
    *,
    server: str | None = None,
    name: str | None = None,
    sect: str | None = None,
    agent: str | None = None,
) -> None:
    """Register a fighter, and write AGENTS.md, the guide, the types and a starter.

    Parameters
    ----------
    folder
        Made if it is missing. If it is a workspace already, it keeps its fighter.
    server
        Its address. By default the workspace's own, WULIN_URL, or http://127.0.0.1:8080.
    name
        Shown on the leaderboard. By default the folder's name.
    sect
        chunyang, badao, tangmen or shaolin. It cannot be changed later.
    agent
        What writes its code, for the standings by agent.
    """
    known = creating.identity_in(folder)
    server = server or (known.server if known else os.environ.get("WULIN_URL", DEFAULT_SERVER))
    identity = await creating.set_up_workspace(
        folder, server, name or folder.resolve().name[:MAX_NAME_CHARS], sect, agent
    )
    quoted = shlex.quote(str(folder))
    print(f"{'Kept' if known else 'Registered'} fighter {identity.id} on {server}. Now try:\n")
    print(f"  cp {quoted}/fighter.js {quoted}/mailbox/ && wulin workspace run {quoted} --once")
    print(f'  wulin workspace run {quoted} --goal "beat chunyang_novice" -- codex')


@command.command
async def run(
    folder: Path,
    /,
    *agent: str,
    server: str | None = None,
    once: Flag = False,
    headless: Flag = False,
    profile: str | None = None,
    goal: str | None = None,
    rounds: Annotated[int | None, Parameter(validator=validators.Number(gte=1, lte=1000))] = None,
    patience: Annotated[float, Parameter(validator=validators.Number(gt=0))] = 120,
) -> None:
    """Serve the mailbox, and run an agent in the folder: `run FOLDER -- codex`.

    Parameters
    ----------
    folder
        Made by `wulin workspace init`.
    agent
        The agent's command, after `--`. With none, only the mailbox is served.
    server
        Its address, if that has changed since `init`.
    once
        Answer what is in the mailbox, and exit.
    headless
        Keep the agent off this terminal. Its screen is always in FOLDER/transcript.log.
    profile
        claude, codex, plain, one of your own, or FILE.toml. By default the command's name.
    goal
        Work unattended toward "beat HOUSE_FIGHTER". Exits 0 if it is reached, and 3 if not.
    rounds
        How many scripts may be tried for the goal. By default 10.
    patience
        Seconds of a still screen after which an agent with a goal is reminded of it.
    """
    if once and (agent or goal):
        raise Refusal("bad_flags", "--once only serves the mailbox: give no command or goal.")
    if rounds and not goal:
        raise Refusal("bad_flags", '--rounds needs a goal, such as --goal "beat badao_novice".')
    plan = running.Plan(
        root=folder,
        command=list(agent),
        server=server,
        once=once,
        headless=headless,
        profile=profile,
        goal=goal,
        rounds=rounds or 10,
        patience_s=patience,
    )
    sys.exit(await running.run(plan))
