"""Which use case each event starts.

A player has at most one open letter, and its `LetterOpened` record is the unit of work. So any
replica may take it, each character answers in order, and someone with a hundred letters waiting
holds one place in the queue, like everyone else.
"""

from contextlib import suppress
from typing import TypeGuard

from wulin_characters.between_turns import do_what_is_due
from wulin_npc_agent.answering import Answering
from wulin_npc_agent.context import ServerContext
from wulin_npc_agent.duels import Duels
from wulin_runtime.vault import Erased
from wulin_schemas.envelope import Record
from wulin_schemas.inbox import InboxEvent, LetterReceived, MailResumed, MailStopped
from wulin_schemas.match import MatchEvent, MatchPlayed
from wulin_schemas.player import (
    GiftGranted,
    LetterOpened,
    LetterSetAside,
    PlayerBlocked,
    PlayerEvent,
    PlayerUnblocked,
    ReplyWritten,
    TimerFired,
)


class Handlers:
    def __init__(self, context: ServerContext, answering: Answering, duels: Duels) -> None:
        self._context = context
        self._answering = answering
        self._duels = duels

    async def on_inbox(self, record: Record, event: InboxEvent) -> None:
        if isinstance(event, LetterReceived | MailStopped | MailResumed):
            with suppress(Erased):
                await do_what_is_due(self._context, record.envelope.entity)

    async def on_player(self, record: Record, event: PlayerEvent) -> None:
        player = record.envelope.entity
        with suppress(Erased):
            match event:
                case LetterOpened():
                    await self._answering.answer(player, event.letter, record.envelope.time)
                case ReplyWritten(occasion="answer"):
                    await do_what_is_due(self._context, player)
                    await self._duels.begin(player, event.answers)
                case (
                    ReplyWritten(occasion="away" | "duel")
                    | LetterSetAside()
                    | TimerFired()
                    | GiftGranted()
                    | PlayerBlocked()
                    | PlayerUnblocked()
                ):
                    await do_what_is_due(self._context, player)

    async def on_match(self, record: Record, event: MatchEvent) -> None:
        if ends_a_duel(event):
            with suppress(Erased):
                await self._duels.conclude(record.envelope.entity, event)


def ends_a_duel(event: MatchEvent) -> TypeGuard[MatchPlayed]:
    return isinstance(event, MatchPlayed) and event.purpose == "duel"
