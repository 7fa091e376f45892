"""One run of a workspace: answering the mailbox, and perhaps an agent and a goal."""

import asyncio
import time
from collections.abc import Callable
from contextlib import AbstractAsyncContextManager

from wulin_schemas.problems import Refusal
from wulin_workspace import typed_lines
from wulin_workspace.dispatcher import Dispatcher
from wulin_workspace.goal import Goal
from wulin_workspace.mailbox import UNFINISHED_SETTLE_S
from wulin_workspace.terminal.agent import Agent

Launch = Callable[[], AbstractAsyncContextManager[Agent]]

TICK_S = 0.1
NUDGES = 2
MAX_STARTS_WITHOUT_SCRIPT = 3
PATIENCES_PER_ROUND = 15
_PERSON_QUIT_S = 5


async def serve(dispatcher: Dispatcher, goal: Goal | None) -> None:
    while not (goal and goal.is_over):
        dispatcher.tick()
        await asyncio.sleep(TICK_S)


async def answer_pending(dispatcher: Dispatcher) -> None:
    """Until all is answered, but for files that stay unfinished and what waits for the server."""
    dispatcher.tick()
    deadline_s = time.monotonic() + UNFINISHED_SETTLE_S + 1
    while True:
        overdue = time.monotonic() > deadline_s
        if dispatcher.tick():
            deadline_s, overdue = time.monotonic() + UNFINISHED_SETTLE_S + 1, False
        arriving = dispatcher.mailbox.arrivals and not overdue
        if not arriving and (not dispatcher.mailbox.tickets or dispatcher.is_held_up):
            return
        await asyncio.sleep(TICK_S)


async def serve_agent(dispatcher: Dispatcher, launch: Launch) -> int:
    """Serve the agent until it exits, and return its status."""
    unread: dict[str, None] = {}
    async with launch() as agent:
        while agent.status is None:
            unread |= dict.fromkeys(ticket.stem for ticket in dispatcher.tick())
            if agent.is_ready() and unread:
                await _announce_replies(unread, agent)
            await asyncio.sleep(TICK_S)
    await answer_pending(dispatcher)
    return agent.status


async def _announce_replies(unread: dict[str, None], agent: Agent) -> None:
    if await agent.type_line(typed_lines.to_replies(list(unread))):
        unread.clear()


class GoalRunner:
    """Keeps an agent at its goal with nobody watching."""

    def __init__(
        self, dispatcher: Dispatcher, goal: Goal, patience_s: float, report: Callable[[str], None]
    ) -> None:
        self._dispatcher = dispatcher
        self._goal = goal
        self._patience_s = patience_s
        self._report = report

    async def pursue(self, launch: Launch) -> None:
        failed_starts = 0
        await answer_pending(self._dispatcher)
        while not self._goal.is_over:
            rounds_before = len(self._goal.rounds)
            async with launch() as agent:
                ending = await self._run_agent(agent)
                left_s = time.monotonic()
            if agent.status is not None and left_s - agent.keyboard.last_key_s < _PERSON_QUIT_S:
                return
            await answer_pending(self._dispatcher)
            while self._dispatcher.is_held_up and not self._goal.is_over:
                await asyncio.sleep(TICK_S)
                await answer_pending(self._dispatcher)
            failed_starts = 0 if len(self._goal.rounds) > rounds_before else failed_starts + 1
            if failed_starts == MAX_STARTS_WITHOUT_SCRIPT:
                detail = f"The agent {ending}, and {failed_starts} starts in a row gave no script."
                raise Refusal("agent_failed", f"{detail} Its screen is in transcript.log.")
            if not self._goal.is_over:
                self._report(f"The agent {ending}. Starting it again.")

    async def _run_agent(self, agent: Agent) -> str:
        """Runs the agent once. Returns how it ended."""
        unread: dict[str, None] = {}
        told_of, nudges = 0, 0
        active_s = round_began_s = time.monotonic()
        while agent.status is None and not self._goal.is_over:
            answered = self._dispatcher.tick()
            unread |= dict.fromkeys(t.stem for t in answered if not self._goal.has_judged(t))
            now_s, number, ready = time.monotonic(), len(self._goal.rounds) + 1, agent.is_ready()
            if self._dispatcher.mailbox.tickets:  # It is waiting for us.
                active_s, round_began_s = now_s, round_began_s + TICK_S
            elif ready and told_of != number:
                if await agent.type_line(self._task_line()):
                    told_of, nudges, active_s, round_began_s = number, 0, now_s, now_s
            elif now_s - round_began_s > PATIENCES_PER_ROUND * self._patience_s:
                return "took too long over a round"
            elif ready and unread:
                await _announce_replies(unread, agent)
            elif now_s - max(active_s, agent.active_s) > self._patience_s:
                if nudges == NUDGES:
                    return "stayed silent" if ready else "was never ready for a line"
                nudges, active_s = nudges + 1, now_s
                if ready:
                    self._report("The agent is silent. Reminding it.")
                    await agent.type_line(typed_lines.reminder(number))
            await asyncio.sleep(TICK_S)
        return f"exited with status {agent.status}"

    def _task_line(self) -> str:
        rounds = self._goal.rounds
        before = rounds[-1] if rounds else None
        return typed_lines.to_task(len(rounds) + 1, self._goal.last_round, before)
