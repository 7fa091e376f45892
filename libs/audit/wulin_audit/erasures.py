"""The players who have been erased, which a restore must be told."""

from collections.abc import AsyncIterator

from wulin_runtime.bus import Bus
from wulin_schemas.vault import ExportVault, VaultPage


async def vault_pages(bus: Bus, *, with_keys: bool) -> AsyncIterator[VaultPage]:
    after: str | None = ""
    while after is not None:
        page = await bus.ask(ExportVault(after=after, with_keys=with_keys))
        yield page
        after = page.next


async def erased_players(bus: Bus) -> list[str]:
    return [player async for page in vault_pages(bus, with_keys=False) for player in page.erased]
