"""Wakes each player's story when a timer or a delayed letter is due.

The times are folded from the log, so no kill, downtime or restore loses one. Every replica keeps
them all and may wake any player, and the player's entity lets each timer fire once.
"""

import asyncio
import logging
import random
import sqlite3
from collections.abc import Sequence
from contextlib import suppress

from wulin_characters.between_turns import do_what_is_due
from wulin_eventlog.projections import Projection
from wulin_npc_agent.context import ServerContext
from wulin_runtime.service import Service
from wulin_runtime.vault import Erased
from wulin_schemas import player as events
from wulin_schemas.envelope import NeedsUpgrade, Record
from wulin_schemas.inbox import INBOX, PlayerErased
from wulin_schemas.player import PLAYER, PlayerEvent
from wulin_schemas.problems import Unavailable
from wulin_story.scheduling import timer_of_letter

_TICK_S = 0.25
_PLAYERS_AT_ONCE = 8
_BATCH = 256
_PAUSE_IN_RETRIES = 5
_FAILURE_PAUSE_IN_RETRIES = 60

# While a letter is open, its player's timers are `held`: the reply wakes them.
_TABLES = """
CREATE TABLE timers (
    player TEXT, timer TEXT, due REAL, of_story INTEGER, held INTEGER DEFAULT 0,
    PRIMARY KEY (player, timer)
) WITHOUT ROWID;
CREATE INDEX by_due ON timers (due) WHERE NOT held;
CREATE TABLE erased (player TEXT PRIMARY KEY) WITHOUT ROWID
"""
_START = """
REPLACE INTO timers (player, timer, due, of_story) SELECT :player, :timer, :due, :of_story
WHERE NOT EXISTS (SELECT 1 FROM erased WHERE player = :player)
"""
_FOLDED = {
    event.__name__
    for event in (
        events.LetterDelayed,
        events.LetterOpened,
        events.LetterSetAside,
        events.ProgressReset,
        events.ReplyWritten,
        events.TimerFired,
        events.TimersChanged,
    )
}

logger = logging.getLogger(__name__)


class Timers:
    def __init__(self, service: Service, context: ServerContext) -> None:
        self._context = context
        self._alarms = service.alarms
        self._retry_s = service.common.retry_s
        self._projector = service.project(
            Projection(
                name="timers", tables=_TABLES, apply=_apply, kinds=[INBOX, PLAYER], sparse=True
            )
        )
        self._places = asyncio.Semaphore(_PLAYERS_AT_ONCE)
        self._not_before: dict[tuple[str, float], float] = {}
        """What was due and has been tried. If it is still due then, it is tried again."""

    async def run(self) -> None:
        while True:
            due, next_due, position = await self._look()
            # Replicas take them in different orders, and so share the work.
            random.shuffle(due)
            await asyncio.gather(*(self._wake(*each) for each in due))
            while not due:
                await asyncio.sleep(_TICK_S)
                if self._projector.position != position or self._now() >= next_due:
                    break

    async def _look(self) -> tuple[list[tuple[str, float]], float, int]:
        """What is due now, and when to look again if the log stays at the position given last."""
        async with self._projector.current() as db:
            now, position = self._now(), self._projector.position
            resting = self._not_before = {k: at for k, at in self._not_before.items() if at > now}
            query = "SELECT player, due FROM timers WHERE NOT held ORDER BY due LIMIT ?"
            rows = [(player, due) for player, due in db.execute(query, (len(resting) + _BATCH,))]
        later = [due for _, due in rows if due > now]
        due = [row for row in rows if row[1] <= now and row not in resting]
        return due, min([*later, *resting.values()], default=float("inf")), position

    async def _wake(self, player: str, due: float) -> None:
        """One player's trouble holds up nobody else."""
        pause_s = self._retry_s * _PAUSE_IN_RETRIES
        try:
            async with self._places:
                with suppress(Erased):
                    await do_what_is_due(self._context, player)
        except (Unavailable, NeedsUpgrade) as error:
            logger.warning("a timer waits: %s", error)
        except Exception:
            logger.exception("a timer of player %s failed", player)
            pause_s = self._retry_s * _FAILURE_PAUSE_IN_RETRIES
            detail = "A story's timer cannot fire, and is tried again. npc-agent's log says why."
            self._alarms.set("timer_failed", detail, lasts_s=2 * pause_s)
        self._not_before[player, due] = self._now() + pause_s

    def _now(self) -> float:
        return self._context.now().timestamp()


def _apply(db: sqlite3.Connection, records: Sequence[Record]) -> None:
    """It reads only the types that it lists, so a later release's new event stops no timer."""
    for record in records:
        player = record.envelope.entity
        for stored in record.envelope.events:
            if stored.type == PlayerErased.__name__:
                db.execute("REPLACE INTO erased VALUES (?)", (player,))
                db.execute("DELETE FROM timers WHERE player = ?", (player,))
            elif stored.type in _FOLDED:
                _note(db, player, PLAYER.read(stored))


def _note(db: sqlite3.Connection, player: str, event: PlayerEvent) -> None:
    def start(timer: str, due: float, *, of_story: bool) -> None:
        db.execute(_START, {"player": player, "timer": timer, "due": due, "of_story": of_story})

    def end(timer: str) -> None:
        db.execute("DELETE FROM timers WHERE player = ? AND timer = ?", (player, timer))

    match event:
        case events.TimersChanged():
            for timer in event.cancelled:
                end(timer)
            for timer, due in event.started.items():
                start(timer, due.timestamp(), of_story=True)
        case events.TimerFired():
            end(event.timer)
        case events.ProgressReset():
            db.execute("DELETE FROM timers WHERE player = ? AND of_story", (player,))
        case events.LetterDelayed():
            start(timer_of_letter(event.letter), event.until.timestamp(), of_story=False)
        case events.LetterOpened():
            end(timer_of_letter(event.letter))
            db.execute("UPDATE timers SET held = 1 WHERE player = ?", (player,))
        case events.ReplyWritten(occasion="answer" | "away") | events.LetterSetAside():
            db.execute("UPDATE timers SET held = 0 WHERE player = ?", (player,))
