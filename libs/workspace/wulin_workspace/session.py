"""One run of a workspace: the desk, and perhaps an agent and a goal."""

import asyncio
import time
from collections.abc import Callable
from contextlib import AbstractAsyncContextManager

from wulin_schemas.problems import Refusal
from wulin_workspace import typed_lines
from wulin_workspace.dispatcher import Desk
from wulin_workspace.goal import Goal
from wulin_workspace.mailbox import UNFINISHED_SETTLE_S
from wulin_workspace.terminal.agent import Agent

Launch = Callable[[], AbstractAsyncContextManager[Agent]]

TICK_S = 0.1
NUDGES = 2
FRUITLESS_LIVES = 3
PATIENCES_PER_ROUND = 15
_PERSON_QUIT_S = 5


async def serve(desk: Desk, goal: Goal | None) -> None:
    while not (goal and goal.is_over):
        desk.tick()
        await asyncio.sleep(TICK_S)


async def clear_desk(desk: Desk) -> None:
    """Until all is answered, but for files that stay unfinished and what waits for the server."""
    desk.tick()
    deadline_s = time.monotonic() + UNFINISHED_SETTLE_S + 1
    while True:
        overdue = time.monotonic() > deadline_s
        if desk.tick():
            deadline_s, overdue = time.monotonic() + UNFINISHED_SETTLE_S + 1, False
        arriving = desk.mailbox.arrivals and not overdue
        if not arriving and (not desk.mailbox.tickets or desk.is_held_up):
            return
        await asyncio.sleep(TICK_S)


async def accompany(desk: Desk, launch: Launch) -> int:
    """Serve the agent until it exits, and return its status."""
    unread: dict[str, None] = {}
    async with launch() as agent:
        while agent.status is None:
            unread |= dict.fromkeys(ticket.stem for ticket in desk.tick())
            if agent.is_ready() and unread:
                await _point_to(unread, agent)
            await asyncio.sleep(TICK_S)
    await clear_desk(desk)
    return agent.status


async def _point_to(unread: dict[str, None], agent: Agent) -> None:
    if await agent.type_line(typed_lines.to_replies(list(unread))):
        unread.clear()


class Coach:
    """Keeps an agent at its goal with nobody watching."""

    def __init__(
        self, desk: Desk, goal: Goal, patience_s: float, report: Callable[[str], None]
    ) -> None:
        self._desk = desk
        self._goal = goal
        self._patience_s = patience_s
        self._report = report

    async def pursue(self, launch: Launch) -> None:
        fruitless = 0
        await clear_desk(self._desk)
        while not self._goal.is_over:
            rounds_before = len(self._goal.rounds)
            async with launch() as agent:
                ending = await self._coach(agent)
                left_s = time.monotonic()
            if agent.status is not None and left_s - agent.keyboard.last_key_s < _PERSON_QUIT_S:
                return
            await clear_desk(self._desk)
            while self._desk.is_held_up and not self._goal.is_over:
                await asyncio.sleep(TICK_S)
                await clear_desk(self._desk)
            fruitless = 0 if len(self._goal.rounds) > rounds_before else fruitless + 1
            if fruitless == FRUITLESS_LIVES:
                detail = f"The agent {ending}, and {fruitless} starts in a row gave no script."
                raise Refusal("agent_failed", f"{detail} Its screen is in transcript.log.")
            if not self._goal.is_over:
                self._report(f"The agent {ending}. Starting it again.")

    async def _coach(self, agent: Agent) -> str:
        """One life of the agent. Returns how it ended."""
        unread: dict[str, None] = {}
        told_of, nudges = 0, 0
        active_s = round_began_s = time.monotonic()
        while agent.status is None and not self._goal.is_over:
            answered = self._desk.tick()
            unread |= dict.fromkeys(t.stem for t in answered if not self._goal.has_judged(t))
            now_s, number, ready = time.monotonic(), len(self._goal.rounds) + 1, agent.is_ready()
            if self._desk.mailbox.tickets:  # It is waiting for us.
                active_s, round_began_s = now_s, round_began_s + TICK_S
            elif ready and told_of != number:
                if await agent.type_line(self._task_pointer()):
                    told_of, nudges, active_s, round_began_s = number, 0, now_s, now_s
            elif now_s - round_began_s > PATIENCES_PER_ROUND * self._patience_s:
                return "took too long over a round"
            elif ready and unread:
                await _point_to(unread, agent)
            elif now_s - max(active_s, agent.active_s) > self._patience_s:
                if nudges == NUDGES:
                    return "stayed silent" if ready else "was never ready for a line"
                nudges, active_s = nudges + 1, now_s
                if ready:
                    self._report("The agent is silent. Reminding it.")
                    await agent.type_line(typed_lines.reminder(number))
            await asyncio.sleep(TICK_S)
        return f"exited with status {agent.status}"

    def _task_pointer(self) -> str:
        rounds = self._goal.rounds
        before = rounds[-1] if rounds else None
        return typed_lines.to_task(len(rounds) + 1, self._goal.last_round, before)
