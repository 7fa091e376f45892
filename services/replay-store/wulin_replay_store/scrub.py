"""Reading all that is stored, slowly and again and again, to find damage before a user does."""

import asyncio
import time
from collections.abc import AsyncGenerator, Iterable
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated

import msgspec
from prometheus_client import Gauge

from wulin_audit.backup.checking import checked
from wulin_audit.backup.stores import LiveStore
from wulin_runtime.damage import Damage, listed, report
from wulin_runtime.service import Service
from wulin_schemas.audit import GetScrubStatus, ScrubStatus
from wulin_schemas.problems import Unavailable
from wulin_schemas.vault import CheckKeys, KeysChecked

BUSY_SHARE = 0.05
RECHECK_S = 30
ERASURE_PATIENCE_S = 60

_BATCHES_AT_FULL_SPEED = 40
_STATUS_PATIENCE_S = 8
# NATS drops a reader that is quiet for much longer.
_LONGEST_PAUSE_S = 5

AGE = Gauge("wulin_scrub_age_seconds", "Time since this replica last checked all that is stored")


class Settings(msgspec.Struct, frozen=True, kw_only=True):
    scrub_pause_s: Annotated[float, msgspec.Meta(gt=0)] = 900
    """From the end of one check for damage to the start of the next."""


def wire(service: Service) -> None:
    scrub = Scrub(service, service.settings(Settings).scrub_pause_s)
    service.run(scrub.run)
    service.answer(GetScrubStatus, scrub.status)


class Scrub:
    def __init__(self, service: Service, pause_s: float) -> None:
        self._service = service
        self._pause_s = pause_s
        self._status = ScrubStatus()
        self._finished_at_s = time.monotonic()
        self._pace = Pace()
        self._wanted = asyncio.Event()
        self._next_pass_over = asyncio.Event()
        self._erasures_seen_at_s: dict[str, float] = {}
        AGE.set_function(lambda: time.monotonic() - self._finished_at_s)

    async def status(self, _: GetScrubStatus) -> ScrubStatus:
        """What is small enough is checked anew, so that the answer is of this moment."""
        if not self._pace.has_slowed:
            self._wanted.set()
            with suppress(TimeoutError):
                await asyncio.wait_for(self._next_pass_over.wait(), _STATUS_PATIENCE_S)
        return self._status

    async def run(self) -> None:
        while True:
            over, self._next_pass_over = self._next_pass_over, asyncio.Event()
            self._wanted.clear()
            connection = self._connection()
            try:
                all_well = await self._check()
            except Exception:
                self._status = ScrubStatus()
                raise
            finally:
                over.set()
            await self._wait_for_next_pass(
                self._pause_s if all_well else min(self._pause_s, RECHECK_S), connection
            )

    async def _wait_for_next_pass(self, rest_s: float, connection: int) -> None:
        """NATS drops damaged messages when it starts, so a new connection ends the wait."""
        until_s = time.monotonic() + rest_s
        while time.monotonic() < until_s and self._connection() == connection:
            with suppress(TimeoutError):
                await asyncio.wait_for(self._wanted.wait(), 1)
                return

    def _connection(self) -> int:
        return int(self._service.nats.stats["reconnects"])

    async def _check(self) -> bool:
        store, alarms = _WithoutKeys(self._service), self._service.alarms
        self._pace = Pace()
        scratch = Path(self._service.common.data_dir, "scrub")
        scratch.parent.mkdir(parents=True, exist_ok=True)
        scratch.unlink(missing_ok=True)
        try:
            async with checked(store, pause=self._pace.pause, scratch_file=scratch) as result:
                erasures = result.references.unfinished_erasures()
        finally:
            scratch.unlink(missing_ok=True)
        for part in "log", "seals", "content":
            report(alarms, part, result.damage)
        if not store.vault_answered:
            self._status = ScrubStatus()
            return False
        in_vault = [damage for damage in result.damage if damage.part == "vault"]
        # The vault has its own alarm for what it knows.
        report(alarms, "vault", [] if store.vault_knows else in_vault or self._overdue(erasures))
        self._status = ScrubStatus(finished=datetime.now(UTC), records=result.log.tree.size)
        self._finished_at_s = time.monotonic()
        return not (result.damage or erasures)

    def _overdue(self, erasures: Iterable[str]) -> list[Damage]:
        """An erasure is logged before its key is destroyed, so a new one is given time."""
        now_s = time.monotonic()
        seen = {player: self._erasures_seen_at_s.get(player, now_s) for player in erasures}
        self._erasures_seen_at_s = seen
        late = sorted(player for player in seen if now_s - seen[player] >= ERASURE_PATIENCE_S)
        names = listed(late, len(late))
        detail = f"The vault holds the keys of erased players, so it may be an old copy: {names}."
        return [Damage("vault", detail)] if late else []


class Pace:
    """It counts the time spent waiting for NATS as work, so it bounds the load on NATS too."""

    def __init__(self) -> None:
        self._batches = 0
        self._working_since_s = time.monotonic()

    @property
    def has_slowed(self) -> bool:
        return self._batches > _BATCHES_AT_FULL_SPEED

    async def pause(self) -> None:
        self._batches += 1
        if self.has_slowed:
            worked_s = time.monotonic() - self._working_since_s
            await asyncio.sleep(min(worked_s * (1 / BUSY_SHARE - 1), _LONGEST_PAUSE_S))
        self._working_since_s = time.monotonic()


class _WithoutKeys(LiveStore):
    """replay-store may not see a key. A vault that is away must not hide other damage."""

    vault_answered = False
    vault_knows = False

    async def players(self) -> AsyncGenerator[KeysChecked, None]:
        after: str | None = ""
        while after is not None:
            try:
                page = await self.link.bus.ask(CheckKeys(after=after))
            except Unavailable:
                return
            self.vault_knows = page.damage is not None
            yield page
            after = page.next
        self.vault_answered = True
