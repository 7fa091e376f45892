"""A terminal agent's turn, in its workspace."""

import asyncio
import sys
import time
from contextlib import aclosing, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from wulin.study.allowance import Allowance
from wulin.study.records import Turn
from wulin.study.settings import Contestant
from wulin.study.task import (
    DONE_FILE,
    MAX_NOTES_CHARS,
    NOTES_FILE,
    SUBMITTED_FILE,
    TASK_FILE,
    Task,
    results_file,
)
from wulin_schemas.problems import Refusal
from wulin_schemas.study import Ending
from wulin_text.safe import one_line
from wulin_workspace import typed_lines
from wulin_workspace.dispatcher import Dispatcher
from wulin_workspace.folder import Folder
from wulin_workspace.mailbox import Answer, Mailbox, Ticket
from wulin_workspace.requests import MAX_FILE_BYTES, Request
from wulin_workspace.running import find_program
from wulin_workspace.session import NUDGES, TICK_S, answer_pending
from wulin_workspace.terminal.agent import Agent, running
from wulin_workspace.terminal.profile import Profile, choose_profile
from wulin_workspace.transcript import Transcript

PATIENCE_S = 60
_SAVE_EVERY_S = 5


@dataclass(frozen=True)
class TerminalAgent:
    command: list[str]
    profile: Profile

    @classmethod
    def of(cls, contestant: Contestant, home: Path) -> Self:
        """`home` is the folder of the study's file."""
        name, *arguments = (
            word.replace("{python}", sys.executable).replace("{study}", str(home))
            for word in contestant.command
        )
        profile = contestant.profile
        if profile and profile.lower().endswith(".toml"):
            profile = str(home / profile)
        program = find_program(str(home / name) if "/" in name else name, home)
        return cls([program, *arguments], choose_profile(profile, name))

    async def take_turn(self, task: Task, turn: Turn, allowance: Allowance, folder: Folder) -> None:
        async def perform(ticket: Ticket, request: Request) -> Answer:
            return await allowance.perform(request, ticket.key)

        dispatcher = Dispatcher(_CountingMailbox(folder, allowance), perform, report=lambda _: None)
        async with aclosing(dispatcher):
            if not turn.record.ending:
                await self._work(task, turn, dispatcher, folder)
            await answer_pending(dispatcher)
            if dispatcher.is_held_up:
                raise next(iter(dispatcher.away.values()))
        with suppress(Refusal):
            notes = folder.read(NOTES_FILE, MAX_FILE_BYTES).decode("utf-8-sig", "replace")
            turn.record.notes = notes[:MAX_NOTES_CHARS]

    async def _work(self, task: Task, turn: Turn, dispatcher: Dispatcher, folder: Folder) -> None:
        if not turn.seconds:
            folder.remove(DONE_FILE)
        folder.write(TASK_FILE, f"{task.text()}\n\n{_how_to(task.number)}")
        command = [word.replace("{folder}", str(folder.root)) for word in self.command]
        record = Transcript(folder).record
        async with running(command, folder.root, self.profile, False, record) as agent:
            with turn.timed():
                turn.end(*await self._watch(task, turn, dispatcher, folder, agent))

    async def _watch(
        self, task: Task, turn: Turn, dispatcher: Dispatcher, folder: Folder, agent: Agent
    ) -> tuple[Ending, str]:
        to_task = typed_lines.to_task(task.number, task.study.rounds, None)
        told, nudges, active_s = False, 0, time.monotonic()
        unread: list[str] = []
        while agent.status is None and not folder.has(DONE_FILE):
            if turn.seconds >= task.study.budget.seconds:
                return "out_of_time", ""
            if turn.seconds - turn.record.spent.seconds > _SAVE_EVERY_S:
                turn.save()
            unread += (ticket.stem for ticket in dispatcher.tick())
            now_s = time.monotonic()
            if not agent.is_ready() or dispatcher.mailbox.tickets:
                active_s = now_s
            elif not told:
                told = await agent.type_line(to_task)
            elif unread:
                if await agent.type_line(typed_lines.to_replies(unread)):
                    unread = []
            # Without a prompt to show that it waits, a silent program may be at work.
            elif self.profile.ready and now_s - max(active_s, agent.active_s) > PATIENCE_S:
                if turn.record.submissions:
                    break
                if nudges == NUDGES:
                    return "went_silent", ""
                nudges, active_s = nudges + 1, now_s
                await agent.type_line(typed_lines.reminder(task.number))
            await asyncio.sleep(TICK_S)
        if not agent.status:
            return "finished", ""
        last_line = agent.screen.text().strip().rpartition("\n")[2]
        return "crashed", one_line(f"exit {agent.status}: {last_line}").rstrip(": ")


class _CountingMailbox(Mailbox):
    """A request that cannot be read may have been meant as a submission, so it counts as one."""

    def __init__(self, folder: Folder, allowance: Allowance) -> None:
        super().__init__(folder)
        self._allowance = allowance

    def collect(self, now_s: float) -> None:
        super().collect(now_s)
        for ticket in self.tickets:
            if ticket.problem:
                self._allowance.count_invalid(ticket.problem, ticket.key)


def _how_to(number: int) -> str:
    results = f"- `{results_file(number - 1)}` has your results of the last round.\n"
    return f"""\
- AGENTS.md explains this folder, and guide.md the game. Of its requests, only `trial`, `gauntlet`
  and `submit` are taken. A `.js` file in the mailbox is a trial, and is not submitted.
- `{SUBMITTED_FILE}` is a copy of your present version.
{results * (number > 1)}\
- To submit, write `{{"type": "submit", "file": "fighter.js"}}` to `mailbox/submit-{number}.json`.
- You are started anew for each round. Keep what you want to remember in `{NOTES_FILE}`.
- When you have finished, exit, or create the file `{DONE_FILE}`.
"""
