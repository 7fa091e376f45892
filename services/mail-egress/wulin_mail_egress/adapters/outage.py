"""What this replica has lately seen of the relay's refusals. A restart may forget all of it."""

import time
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import takewhile

from wulin_letters.composing import Outgoing
from wulin_runtime.alarms import Alarms
from wulin_schemas.delivery import SendingDeferred

ALARM = "relay_refuses"
ALARM_AFTER_S = 60
MAX_PROBE_PAUSE_S = 15
"""Relays lock out a client that keeps failing to log in."""

# Several times the longest pause between two attempts, since other replicas make some of them.
_REMEMBER_S = 120
_ENOUGH_CASES = 3


@dataclass
class _Kept:
    refusal: SendingDeferred
    seen_at: float
    acceptances: int
    """How many letters the relay had taken when it last refused this one."""
    singled_out: int


class Outage:
    def __init__(self, alarms: Alarms, first_pause_s: float) -> None:
        self._alarms = alarms
        self._first_pause_s = first_pause_s
        self._kept: dict[str, _Kept] = {}
        """By delivery, the longest unseen first."""
        self._acceptances = 0
        self._failed_players: set[str] = set()
        """Since the last acceptance."""
        self._refusing_since: float | None = None
        self._probed_at = 0.0

    def keeps_back(self, letter: Outgoing) -> SendingDeferred | None:
        """Until the relay takes something, only one of the kept letters tries it now and then.

        A new letter always does, in case the refusals were about the others alone.
        """
        kept, now = self._kept.get(letter.delivery), time.monotonic()
        if not kept or self._refusing_since is None or kept.acceptances < self._acceptances:
            return None
        pause_s = min(max((now - self._refusing_since) / 4, self._first_pause_s), MAX_PROBE_PAUSE_S)
        if now - self._probed_at >= pause_s:
            self._probed_at = now
            return None
        self._note(letter, kept)
        return kept.refusal

    def singles_out(self, letter: Outgoing) -> bool:
        """Whether the relay has refused this letter time after time, and taken others between."""
        kept = self._kept.get(letter.delivery)
        return kept is not None and kept.singled_out >= _ENOUGH_CASES

    def fails_everyone(self, letter: Outgoing) -> bool:
        """A relay that calls all mail spam, or knows no address, is itself at fault."""
        return len(self._failed_players - {letter.to.player}) >= _ENOUGH_CASES

    def accepted(self, letter: Outgoing) -> None:
        self._acceptances += 1
        self._refusing_since = None
        self._failed_players.clear()
        self._forget(letter)

    def failed(self, letter: Outgoing) -> None:
        self._failed_players.add(letter.to.player)
        self._forget(letter)

    def deferred(self, letter: Outgoing, refusal: SendingDeferred, words: str) -> None:
        now, kept = time.monotonic(), self._kept.get(letter.delivery)
        times = kept.singled_out + (kept.acceptances < self._acceptances) if kept else 0
        self._note(letter, _Kept(refusal, now, self._acceptances, times))
        self._refusing_since, self._probed_at = self._refusing_since or now, now
        waited_s = (datetime.now(UTC) - letter.time).total_seconds()
        if refusal.about != "later" or waited_s > ALARM_AFTER_S:
            detail = (
                f"The relay does not take replies: {words}. They are kept, and go by themselves"
                " once it does. `wulin mail undelivered` lists them."
            )
            self._alarms.set(ALARM, detail, lasts_s=_REMEMBER_S)

    def _note(self, letter: Outgoing, kept: _Kept) -> None:
        kept.seen_at = time.monotonic()
        self._kept.pop(letter.delivery, None)
        self._kept[letter.delivery] = kept
        self._forget_old()

    def _forget(self, letter: Outgoing) -> None:
        self._kept.pop(letter.delivery, None)
        self._forget_old()
        if not self._kept:
            self._alarms.clear(ALARM)

    def _forget_old(self) -> None:
        oldest = time.monotonic() - _REMEMBER_S
        for delivery in list(takewhile(lambda id: self._kept[id].seen_at < oldest, self._kept)):
            del self._kept[delivery]
