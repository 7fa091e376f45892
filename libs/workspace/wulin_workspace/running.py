"""Wiring one run together, and ending it cleanly whatever happens."""

import asyncio
import shutil
import signal
from collections.abc import Callable
from contextlib import aclosing, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from wulin_client.server import Client
from wulin_schemas.problems import Refusal
from wulin_text.safe import one_line
from wulin_workspace import creating, session
from wulin_workspace.dispatcher import Dispatcher
from wulin_workspace.folder import Folder
from wulin_workspace.goal import TASK_FILE, Goal, opponent_in
from wulin_workspace.mailbox import Answer, Mailbox, Ticket
from wulin_workspace.requests import Request, Trial, is_script
from wulin_workspace.server_calls import ServerCalls
from wulin_workspace.terminal import agent, console
from wulin_workspace.terminal.profile import choose_profile
from wulin_workspace.transcript import Transcript

GOAL_MISSED = 3
_ENDING_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT)


@dataclass(frozen=True, kw_only=True)
class Plan:
    root: Path
    command: list[str]
    server: str | None
    once: bool
    headless: bool
    profile: str | None
    goal: str | None
    rounds: int
    patience_s: float

    @property
    def attached(self) -> bool:
        return bool(self.command) and not self.headless and console.is_present()


async def run(plan: Plan) -> int:
    """The exit status."""
    work = asyncio.create_task(_run(plan))
    caught: list[int] = []

    def stop(number: int) -> None:
        if not caught:  # A second signal must not cut the cleaning up short.
            work.cancel()
        caught.append(number)

    for number in _ENDING_SIGNALS:
        under_nohup = number == signal.SIGHUP and signal.getsignal(number) == signal.SIG_IGN
        if not under_nohup:
            asyncio.get_running_loop().add_signal_handler(number, stop, number)
    try:
        return await work
    except asyncio.CancelledError:
        return 128 + caught[0] if plan.command or plan.goal or plan.once else 0


async def _run(plan: Plan) -> int:
    if (identity := creating.identity_in(plan.root)) is None:
        detail = f"{plan.root} is not a workspace. Run `wulin workspace init {plan.root}` first."
        raise Refusal("no_workspace", detail)
    folder = Folder(plan.root)
    launch = _launcher(plan, folder) if plan.command else None
    report = partial(_report, plan)
    with creating.exclusive(folder):
        async with Client(plan.server or identity.server, identity.token) as client:
            goal = None
            if plan.goal is not None:
                opponent = opponent_in(plan.goal, (await client.rules()).house_fighters)
                goal = Goal(opponent, plan.rounds, client, folder, report)
            perform = partial(_perform, ServerCalls(client, folder), goal)
            async with aclosing(Dispatcher(Mailbox(folder), perform, report)) as dispatcher:
                if goal:
                    return await _pursue(plan, dispatcher, goal, launch, report)
                if launch:
                    return await session.serve_agent(dispatcher, launch)
                if not plan.once:
                    report(f"Serving {folder.root / 'mailbox'}. Ctrl-C stops.")
                    await session.serve(dispatcher, None)
                return await _once(dispatcher)


async def _perform(
    server_calls: ServerCalls, goal: Goal | None, ticket: Ticket, request: Request
) -> Answer:
    if goal and not goal.is_over and isinstance(request, Trial) and is_script(ticket.name):
        return await goal.judge(ticket, request.code)
    return await server_calls.run(request, ticket.key)


async def _once(dispatcher: Dispatcher) -> int:
    await session.answer_pending(dispatcher)
    if left := [
        *(ticket.name for ticket in dispatcher.mailbox.tickets),
        *dispatcher.mailbox.arrivals,
    ]:
        why = next(iter(dispatcher.away.values()), "They are still being written.")
        raise Refusal("left_waiting", f"Left for the next run: {one_line(', '.join(left))}. {why}")
    return 0


async def _pursue(
    plan: Plan,
    dispatcher: Dispatcher,
    goal: Goal,
    launch: session.Launch | None,
    report: Callable[[str], None],
) -> int:
    report(f"Goal: beat {goal.opponent} by round {goal.last_round}.")
    try:
        if launch:
            await session.GoalRunner(dispatcher, goal, plan.patience_s, report).pursue(launch)
        else:
            task = f"{plan.root}/{TASK_FILE}"
            report(f"No agent follows `--`, so point yours to {task}. Ctrl-C stops.")
            await session.serve(dispatcher, goal)
    finally:
        with suppress(OSError):
            if goal.rounds:
                print("", *goal.table(), "", sep="\n")
            print(f"The goal is {'' if goal.is_reached else 'not '}reached.")
            if (best := plan.root / goal.best_path).exists():
                print(f"The best script is {best}. A goal does not submit it.")
    return 0 if goal.is_reached else GOAL_MISSED


def _launcher(plan: Plan, folder: Folder) -> session.Launch:
    name, *arguments = plan.command
    command = [find_program(name, folder.root), *arguments]
    profile = choose_profile(plan.profile, name)
    record = Transcript(folder).record
    return partial(agent.running, command, folder.root, profile, plan.attached, record)


def find_program(name: str, folder: Path) -> str:
    """Its absolute path. A relative one may also start from `folder`."""
    if not (program := shutil.which(name) or shutil.which(folder / name if "/" in name else "")):
        raise Refusal("no_such_program", f"{name} is not a program that can be run.")
    return str(Path(program).absolute())


def _report(plan: Plan, line: str) -> None:
    if not plan.attached:  # Otherwise the screen is the agent's.
        with suppress(OSError):
            print(one_line(line, 500), flush=True)
