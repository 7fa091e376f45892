"""`wulin`, with guarantees taken out, to show that the checks notice. The product has no such flag.

python -m tests.chaos.sabotage order,fencing serve mail-egress
"""

import asyncio
import secrets
import sys

from wulin.main import main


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
    from wulin_mail_egress.sending import Courier

    async def dawdle(*_):
        await asyncio.sleep(secrets.choice([0, 3]))

    Courier._wait_behind = dawdle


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
    from wulin_arena_sim.referee import Referee
    from wulin_eventlog.causes import Cause
    from wulin_schemas.match import MATCH, MatchScheduled

    async def play_regardless(self, record, event):
        if isinstance(event, MatchScheduled):
            log, played = self._matches._log, await self._play(event)
            last = await log.last(record.subject)
            match, cause = record.envelope.entity, Cause.of(record)
            await log.append(MATCH, match, [played], after=last.sequence, cause=cause)

    Referee.on_event = play_regardless


GUARANTEES = {
    "durability": ("mail-ingress", durability),
    "deduplication": ("mail-ingress", deduplication),
    "order": ("mail-egress", order),
    "position": ("replay-store", position),
    "fencing": ("arena-sim", fencing),
}

if __name__ == "__main__":
    for name in sys.argv.pop(1).split(","):
        service, remove = GUARANTEES[name]
        if service == sys.argv[-1]:
            remove()
    main()
