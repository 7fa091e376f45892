"""An auditor's check of the story, from the log alone and with no keys.

Each of a player's records is decided again by the version of the rules that it names, under the
edition that its letter was opened with, and must come out the same.

Letters are encrypted, so it trusts the server on whether one held checked words, and on the time.
"""

from bisect import bisect_right
from collections.abc import Sequence
from datetime import datetime, timedelta
from functools import reduce

from wulin_schemas import player as events
from wulin_schemas.envelope import Record
from wulin_schemas.player import PLAYER, PlayerEvent
from wulin_schemas.problems import Refusal
from wulin_schemas.world import WORLD, World
from wulin_story import commands, opening, player
from wulin_story.rules import STORY_RULES
from wulin_story.state import Player

# A clock may be set back between a decision and its record.
CLOCK_SLACK = timedelta(minutes=1)


class Editions:
    """Every edition of the world, and where in the log it came out."""

    def __init__(self) -> None:
        self._sequences: list[int] = []
        self._worlds: list[World] = []

    def add(self, record: Record) -> str | None:
        """Take the next `world` record, and say what is wrong with it, if anything."""
        for published in WORLD.events(record):
            STORY_RULES.require(published.rules)
            if published.edition != len(self._worlds) + 1:
                return f"edition {published.edition} follows edition {len(self._worlds)}"
            self._sequences.append(record.sequence)
            self._worlds.append(published.world)
        return None

    def world(self, edition: int) -> World:
        if not 1 <= edition <= len(self._worlds):
            raise Refusal("unknown_edition", f"edition {edition} had not been published")
        return self._worlds[edition - 1]

    def in_force_at(self, sequence: int) -> int:
        return bisect_right(self._sequences, sequence)

    def no_older_than(self, sequence: int, edition: int) -> World:
        world = self.world(edition)
        if edition < self.in_force_at(sequence):
            raise Refusal("stale_edition", f"edition {edition} was no longer in force")
        return world


def review(record: Record, state: Player, editions: Editions) -> tuple[Player, str | None]:
    """The state after a player's next record, and what the rules forbid in it, if anything."""
    logged = PLAYER.events(record)
    rules = STORY_RULES[logged[0].rules] if logged else STORY_RULES.current
    try:
        command = _command_behind(logged, state, editions, record.envelope.time + CLOCK_SLACK)
        allowed = list(player.decide(command, state, rules))
    except Refusal as refusal:
        return state, str(refusal)
    if allowed != logged:
        return state, f"the rules allow {_listed(allowed)}, but the log has {_listed(logged)}"
    return reduce(player.evolve, logged, state), None


def _command_behind(
    logged: list[PlayerEvent], state: Player, editions: Editions, now: datetime
) -> commands.Command:
    match logged:
        case [events.LetterOpened() as opened, *rest]:
            world = editions.no_older_than(opened.inbox_sequence, opened.edition)
            said = tuple(event.words for event in rest if isinstance(event, events.WordsSaid))
            return commands.OpenLetter(opened, world, now, said)
        case [events.LetterDelayed() as delayed]:
            world = editions.no_older_than(delayed.inbox_sequence, delayed.edition)
            return commands.DelayLetter(opening.as_opened(delayed, delayed.edition), world)
        case [events.TimersChanged() as timers] if timers.at <= now:
            world = editions.no_older_than(state.inbox_sequence, timers.edition)
            return commands.SetTimers(world, timers.edition, timers.at, timers.stopped)
        case [events.TimerFired() as fired, *_, last]:
            world = editions.no_older_than(state.inbox_sequence, fired.edition)
            letter = _reply_behind(last) if isinstance(last, events.ReplyWritten) else None
            return commands.FireTimer(fired.timer, world, fired.edition, now, letter)
        case [events.LetterSetAside() as aside]:
            return commands.SetAside(aside)
        case [events.MemoryCondensed() as condensed]:
            return commands.CondenseMemory(condensed)
        case [events.AnswerRecorded() as answer, *_] if state.turn:
            world = editions.world(state.turn.opened.edition)
            if state.turn.opened.character in world.characters:
                return commands.RecordAnswer(answer, world)
        case [events.ReplyWritten() as reply]:
            return _reply_behind(reply)
        case [events.LetterHeld() as held, events.ReplyWritten(occasion="waiting") as notice]:
            return commands.HoldLetter(held, _reply_behind(notice))
        case [events.LetterHeld() as held]:
            return commands.HoldLetter(held)
        case [events.DuelSettled() as settled, *_] if state.bout:
            world = editions.world(state.bout.challenge.edition)
            return commands.SettleDuel(settled.match, settled.outcome, world)
        case [events.GiftGranted() as granted, *_]:
            return commands.Grant(granted, editions.world(granted.edition))
        case [events.ProgressReset()]:
            return commands.Reset()
        case [events.PlayerBlocked() | events.PlayerUnblocked() as change]:
            return commands.Block(isinstance(change, events.PlayerBlocked))
    raise Refusal("no_command", f"nothing at this point leads to {_listed(logged)}")


def _reply_behind(reply: events.ReplyWritten) -> commands.WriteReply:
    return commands.WriteReply(
        answers=reply.answers,
        occasion=reply.occasion,
        content=reply.content,
        thread=reply.thread,
        exchange=reply.exchange,
        tells_ending=reply.tells_ending,
    )


def _listed(decided: Sequence[PlayerEvent]) -> str:
    shown = (repr(e) if isinstance(e, events.Verdict) else type(e).__name__ for e in decided)
    return ", ".join(shown) or "nothing"
