"""Reading all that is stored, slowly and again and again, to find damage before a user does."""

import asyncio
import time
from collections.abc import AsyncGenerator
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated

import msgspec
from prometheus_client import Gauge

from wulin_audit.keeping.checking import checked
from wulin_audit.keeping.stores import LiveStore
from wulin_runtime.damage import Damage, listed, report
from wulin_runtime.service import Service
from wulin_schemas.audit import GetScrubStatus, ScrubStatus
from wulin_schemas.problems import Unavailable
from wulin_schemas.vault import CheckKeys, KeysChecked

BUSY_SHARE = 0.05
RECHECK_S = 30

# A small log is checked at once, so that `wulin status` knows of damage right after a start.
_BATCHES_AT_FULL_SPEED = 40
_STATUS_PATIENCE_S = 5
# NATS drops a reader that is quiet for much longer.
_LONGEST_PAUSE_S = 5

AGE = Gauge("wulin_scrub_age_seconds", "Time since this replica last checked all that is stored")


class Settings(msgspec.Struct, frozen=True, kw_only=True):
    scrub_pause_s: Annotated[float, msgspec.Meta(gt=0)] = 900
    """From the end of one pass to the start of the next."""


def wire(service: Service) -> None:
    scrub = Scrub(service, service.settings(Settings).scrub_pause_s)
    service.run(scrub.run)
    service.answer(GetScrubStatus, scrub.status)


class Scrub:
    def __init__(self, service: Service, pause_s: float) -> None:
        self._service = service
        self._pause_s = pause_s
        self._status = ScrubStatus()
        self._unfinished_erasures: set[str] = set()
        self._finished_once = asyncio.Event()
        started = datetime.now(UTC)
        AGE.set_function(lambda: time.time() - (self._status.finished or started).timestamp())

    async def status(self, _: GetScrubStatus) -> ScrubStatus:
        with suppress(TimeoutError):
            await asyncio.wait_for(self._finished_once.wait(), _STATUS_PATIENCE_S)
        return self._status

    async def run(self) -> None:
        while True:
            store = _WithoutKeys(self._service)
            all_well = await self._check(store)
            if store.vault_answered:
                await asyncio.sleep(self._pause_s if all_well else min(self._pause_s, RECHECK_S))
            else:
                with suppress(TimeoutError):
                    await asyncio.wait_for(store.wait_for_vault(), self._pause_s)

    async def _check(self, store: "_WithoutKeys") -> bool:
        scratch = Path(self._service.common.data_dir, "scrub")
        scratch.parent.mkdir(parents=True, exist_ok=True)
        scratch.unlink(missing_ok=True)
        try:
            async with checked(store, pause=Pace().pause, scratch_file=scratch) as result:
                erasures = set(result.references.unfinished_erasures())
        finally:
            scratch.unlink(missing_ok=True)
        for part in "log", "seals", "content":
            report(self._service.alarms, part, result.damage)
        if not store.vault_answered:
            return False
        # An erasure that one pass finds unfinished may be under way. Not so if two do.
        undone, self._unfinished_erasures = erasures & self._unfinished_erasures, erasures
        in_vault = [damage for damage in result.damage if damage.part == "vault"]
        # The vault has its own alarm for what it knows.
        report(
            self._service.alarms, "vault", [] if store.vault_knows else in_vault or _back(undone)
        )
        self._status = ScrubStatus(finished=datetime.now(UTC), records=result.log.tree.size)
        self._finished_once.set()
        return not (result.damage or erasures)


def _back(erased: set[str]) -> list[Damage]:
    names = listed(sorted(erased), len(erased))
    detail = f"The vault holds the keys of erased players, so it may be an old copy: {names}."
    return [Damage("vault", detail)] if erased else []


class Pace:
    """It counts the time spent waiting for NATS as work, so it bounds the load on NATS too."""

    def __init__(self) -> None:
        self._batches = 0
        self._working_since_s = time.monotonic()

    async def pause(self) -> None:
        self._batches += 1
        if self._batches > _BATCHES_AT_FULL_SPEED:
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

    async def wait_for_vault(self) -> None:
        while True:
            await asyncio.sleep(1)
            with suppress(Unavailable):
                await self.link.bus.ask(CheckKeys())
                return
