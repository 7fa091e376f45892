"""Counters over fixed windows of time, shared by all replicas."""

import math
import time
from dataclasses import dataclass

from nats.js import JetStreamContext

from wulin_eventlog.buckets import Bucket
from wulin_eventlog.locks import Locks
from wulin_eventlog.streams import BUDGETS_BUCKET, RATES_BUCKET, RATES_TTL_S
from wulin_schemas.ids import derive_id
from wulin_schemas.problems import Refusal, Unavailable

_MAX_TRIES = 50


@dataclass(frozen=True)
class Rate:
    what: str
    """A plural noun, as the refusal will say it: "challenges"."""
    most: int
    window_s: int
    """At most a day. Windows of over an hour survive a restart of NATS."""

    def resets_in_s(self) -> int:
        return math.ceil(self.window_s - time.time() % self.window_s)


class Rates:
    def __init__(self, jetstream: JetStreamContext, *, enforced: bool = True) -> None:
        self._enforced = enforced
        self._short = Bucket(jetstream, RATES_BUCKET)
        self._long = Bucket(jetstream, BUDGETS_BUCKET)
        self._locks = Locks()

    async def spend(self, rate: Rate, who: str, amount: int = 1) -> None:
        """Count it, or refuse with 429. `WULIN_RATE_LIMITS=false` turns only this off."""
        if self._enforced and await self.add(rate, who, amount, within_limit=True) > rate.most:
            wait_s = rate.resets_in_s()
            detail = f"At most {rate.most} {rate.what} in {rate.window_s} s; wait {wait_s} s."
            raise Refusal("rate_limited", detail, 429, retry_after_s=wait_s)

    async def used(self, rate: Rate, who: str) -> int:
        bucket, key = self._place(rate, who)
        return int(await bucket.get(key) or 0)

    async def add(self, rate: Rate, who: str, amount: int, *, within_limit: bool = False) -> int:
        """The new total. With `within_limit`, a total that is too high is not stored."""
        bucket, key = self._place(rate, who)
        async with self._locks.soon(key):
            for _ in range(_MAX_TRIES):
                stored, revision = await bucket.get_with_revision(key)
                total = int(stored or 0) + amount
                if within_limit and total > rate.most:
                    return total
                if await bucket.replace(key, b"%d" % total, revision):
                    return total
        raise Unavailable("contended", f"Too many {rate.what} at once.")

    def _place(self, rate: Rate, who: str) -> tuple[Bucket, str]:
        bucket = self._short if rate.window_s <= RATES_TTL_S else self._long
        return bucket, derive_id(rate.what, who, rate.window_s, int(time.time() // rate.window_s))
