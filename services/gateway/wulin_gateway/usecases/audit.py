"""What an auditor's token is good for."""

import asyncio
from collections.abc import AsyncGenerator
from contextlib import aclosing

from wulin_audit.erasures import erased_players
from wulin_audit.exporting import Export, close_export
from wulin_gateway.access import Access
from wulin_runtime.rates import Rate
from wulin_runtime.service import Service

EXPORTS = Rate("exports", most=120, window_s=60)
_DRAIN_CHECK_S = 1


class Auditing:
    def __init__(self, service: Service) -> None:
        self._service = service
        self._access = Access(service)

    async def export(
        self, token: str, after: int, follow: bool, with_code: bool
    ) -> AsyncGenerator[bytes, None]:
        """Whatever can be refused is refused here, before the first byte."""
        (self._access.operator if with_code else self._access.auditor)(token)
        await self._service.rates.spend(EXPORTS, "auditors")
        export = Export(
            self._service, await close_export(self._service), after=after, with_code=with_code
        )
        return self._until_draining(export.chunks(follow=follow))

    async def erasures(self, token: str) -> list[str]:
        self._access.auditor(token)
        return await erased_players(self._service.bus)

    async def _until_draining(
        self, chunks: AsyncGenerator[bytes, None]
    ) -> AsyncGenerator[bytes, None]:
        """A follower never finishes by itself, and must not hold up a shutdown."""
        async with aclosing(chunks):
            while True:
                coming = asyncio.ensure_future(anext(chunks, None))
                try:
                    while not (await asyncio.wait([coming], timeout=_DRAIN_CHECK_S))[0]:
                        if self._service.draining:
                            return
                finally:
                    while not coming.done():
                        coming.cancel()
                        await asyncio.wait([coming], timeout=0.2)
                if (chunk := coming.result()) is None:
                    return
                yield chunk
