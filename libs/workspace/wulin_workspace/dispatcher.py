"""Answering the mailbox's tickets: in order within each game, while the games go side by side."""

import asyncio
import time
from collections.abc import Awaitable, Callable

from wulin_schemas.problems import Problem, Refusal, Unavailable
from wulin_workspace.mailbox import Answer, Mailbox, Ticket
from wulin_workspace.requests import Letter, Letters, Pal, Request

_FIRST_PAUSE_S = 0.5
_LONGEST_PAUSE_S = 15
_LONGEST_RATE_WAIT_S = 60
_TOO_MANY_REQUESTS = 429


class Dispatcher:
    def __init__(
        self,
        mailbox: Mailbox,
        perform: Callable[[Ticket, Request], Awaitable[Answer]],
        report: Callable[[str], None],
    ) -> None:
        self.mailbox = mailbox
        self.away: dict[str, Refusal] = {}
        """Why the server could not be reached, by the name of each request that waits."""
        self._perform = perform
        self._report = report
        self._at_work: dict[str, asyncio.Task[Ticket]] = {}

    @property
    def is_held_up(self) -> bool:
        """Everything that is left waits for the server."""
        return len(self.away) == len(self._at_work) > 0

    def tick(self) -> list[Ticket]:
        """Look in the mailbox, and return the tickets that were answered since the last look."""
        finished = [lane for lane, task in self._at_work.items() if task.done()]
        answered = [self._at_work.pop(lane).result() for lane in finished]
        self.mailbox.collect(time.monotonic())
        for ticket in self.mailbox.tickets:
            if (lane := _lane(ticket)) not in self._at_work:
                self._at_work[lane] = asyncio.create_task(self._answer(ticket))
        return answered

    async def aclose(self) -> None:
        """What is under way keeps its ticket, for the next start."""
        for task in self._at_work.values():
            task.cancel()
        await asyncio.gather(*self._at_work.values(), return_exceptions=True)

    async def _answer(self, ticket: Ticket) -> Ticket:
        answer = await self._persist(ticket, ticket.order) if ticket.order else ticket.problem
        assert answer is not None
        self.mailbox.reply(ticket, answer)
        outcome = f"refused ({answer.code})" if isinstance(answer, Problem) else "answered"
        self._report(f"{ticket.name}: {outcome} in replies/{ticket.stem}.md")
        return ticket

    async def _persist(self, ticket: Ticket, request: Request) -> Answer | Problem:
        pause_s = _FIRST_PAUSE_S
        try:
            while True:
                try:
                    return await self._perform(ticket, request)
                except Unavailable as error:
                    if ticket.name not in self.away:
                        self._report(f"{ticket.name}: waiting. {error}")
                    self.away[ticket.name] = error
                    await asyncio.sleep(pause_s)
                    pause_s = min(2 * pause_s, _LONGEST_PAUSE_S)
                except Refusal as refusal:
                    if not (wait_s := _short_rate_wait_s(refusal.problem)):
                        return refusal.problem
                    await asyncio.sleep(wait_s)
        finally:
            self.away.pop(ticket.name, None)


def _short_rate_wait_s(problem: Problem) -> int:
    wait_s = problem.retry_after_s or 0
    return wait_s if problem.status == _TOO_MANY_REQUESTS and wait_s <= _LONGEST_RATE_WAIT_S else 0


def _lane(ticket: Ticket) -> str:
    match ticket.order:
        case None:
            return "bad files"
        case Letter() | Letters():
            return "letters"
        case Pal():
            return "paladin"
    return "arena"
