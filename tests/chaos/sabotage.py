"""Guarantees to take out, to show that the checks notice. The product has no such flag."""

import asyncio
import secrets
import time
from datetime import UTC, datetime


def durability():
    """SMTP says 250 first and stores the letter afterwards."""
    from wulin_mail_ingress.sorting import Sorter

    take, under_way = Sorter.take, []

    async def take_later(self, *mail):
        under_way.append(asyncio.create_task(take(self, *mail)))

    Sorter.take = take_later


def deduplication():
    """A letter that comes again is not recognised."""
    from wulin_runtime.vault import Vault

    async def fingerprint(self, player, digest):
        return secrets.token_hex(16)

    Vault.fingerprint = fingerprint


def order():
    """A reply does not wait for the one before it, and some take longer than others."""
    from wulin_mail_egress.sending import Mailer

    async def dawdle(*_):
        await asyncio.sleep(secrets.choice([0, 3]))

    Mailer._wait_behind = dawdle


def position():
    """The standings' projection, when it starts again, skips to the end of the log."""
    from wulin_eventlog.projections import Projector

    open_file = Projector._open

    async def open_and_skip(self):
        db = await open_file(self)
        if self.position and self.projection.name == "arena":
            self.position = await self._log.end()
        return db

    Projector._open = open_and_skip


def fencing():
    """A match is played and appended each time that it is delivered."""
    from wulin_arena_sim.match_runner import MatchRunner
    from wulin_eventlog.causes import Cause
    from wulin_schemas.match import MATCH, MatchScheduled

    async def play_regardless(self, record, event):
        if isinstance(event, MatchScheduled):
            log, played = self._matches._log, await self._play(event)
            last = await log.last(record.subject)
            match, cause = record.envelope.entity, Cause.of(record)
            await log.append(MATCH, match, [played], after=last.sequence, cause=cause)

    MatchRunner.on_event = play_regardless


def waiting():
    """A letter does not wait for a model that is away, and gets the scripted fallback."""
    from wulin_characters.language_model import LanguageModel
    from wulin_characters.model import Answer, ModelAway
    from wulin_schemas.player import Utterance

    answer = LanguageModel.answer

    async def answer_or_give_up(self, scene):
        try:
            return await answer(self, scene)
        except ModelAway:
            return Answer(Utterance(text=""), final=True)

    LanguageModel.answer = answer_or_give_up


def resending():
    """A reply that the relay did not take counts as sent."""
    from wulin_mail_egress.adapters.smtp import RelaySender
    from wulin_schemas.delivery import LetterSent

    def sent_anyway(self, letter, error):
        return LetterSent(player=letter.to.player, message_id=letter.message_id, by="relay")

    RelaySender._refused = sent_anyway


def entries():
    """An entry in a tournament is acknowledged first, and stored a moment later."""
    from wulin_arena_sim.tournaments import Tournaments
    from wulin_schemas.tournament import EntryMade

    enter, under_way = Tournaments.enter, []

    async def enter_later(self, request):
        await asyncio.sleep(1)
        await enter(self, request)

    async def acknowledge(self, request):
        under_way.append(asyncio.create_task(enter_later(self, request)))
        return EntryMade(entry=request.entry, invitation=None, at=datetime.now(UTC))

    Tournaments.enter = acknowledge


def openings():
    """An order to open a tournament that comes again is not recognised."""
    from wulin_gateway.usecases import tournaments

    tournaments.key_or_fresh = lambda key: secrets.token_hex(16)


def overdue():
    """A timer that could not fire on time is dropped."""
    from wulin_npc_agent.timers import Timers

    look = Timers._look

    async def look_at_the_present(self):
        due, next_due = await look(self)
        return [(player, at) for player, at in due if at > time.time() - 1], next_due

    Timers._look = look_at_the_present


def commands():
    """A playthrough's command or note that comes again is not recognised."""
    from wulin_gateway.usecases import playthroughs

    play = playthroughs.Playthroughs.play
    playthroughs.Playthroughs.play = lambda self, token, command, only=None, key=None: play(
        self, token, command, only
    )


GUARANTEES = {
    "durability": ("mail-ingress", durability),
    "deduplication": ("mail-ingress", deduplication),
    "order": ("mail-egress", order),
    "position": ("replay-store", position),
    "fencing": ("arena-sim", fencing),
    "waiting": ("npc-agent", waiting),
    "resending": ("mail-egress", resending),
    "entries": ("arena-sim", entries),
    "openings": ("gateway", openings),
    "overdue": ("npc-agent", overdue),
    "commands": ("gateway", commands),
}
