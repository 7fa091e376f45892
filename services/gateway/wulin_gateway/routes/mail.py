"""The operator's powers over the mail."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from typing import TypeVar

from litestar import Router, get, post
from litestar.params import FromPath, JSONBody
from msgspec.structs import replace

from wulin_gateway.operators import operator_router
from wulin_gateway.parameters import Position
from wulin_runtime.service import Service
from wulin_runtime.vault import Erased, Vault
from wulin_schemas.conversation import PlayerAddress
from wulin_schemas.delivery import (
    GiveUpLetter,
    LetterId,
    ListStopped,
    ListUndelivered,
    ResendLetter,
    StoppedAddress,
    StoppedPage,
    UndeliveredLetter,
    UndeliveredPage,
)
from wulin_schemas.inbox import Resumed, ResumeMailTo
from wulin_schemas.postmaster import ListPostmasterMail, PostmasterPage

Row = TypeVar("Row", UndeliveredLetter, StoppedAddress)


def router(service: Service) -> Router:
    ask, vault = service.bus.ask, Vault(service.bus)

    @get("/undelivered")
    async def list_undelivered(after: Position = 0) -> UndeliveredPage:
        """Replies and invitations that are kept, failed or withheld, oldest first."""
        page = await ask(ListUndelivered(after=after))
        return replace(page, letters=await _with_addresses(vault, page.letters))

    @post("/undelivered/{letter:str}/resend", status_code=202)
    async def resend_letter(letter: FromPath[str]) -> LetterId:
        """Send a failed or withheld letter again. Ask for one player's in their order."""
        return await ask(ResendLetter(id=letter))

    @post("/undelivered/{letter:str}/give-up", status_code=200)
    async def give_up_letter(letter: FromPath[str]) -> LetterId:
        """Stop trying a kept letter, so that the player's later ones can go."""
        return await ask(GiveUpLetter(id=letter))

    @get("/stopped")
    async def list_stopped(after: Position = 0) -> StoppedPage:
        """Addresses that get no mail, because they asked, bounced or complained."""
        page = await ask(ListStopped(after=after))
        return replace(page, addresses=await _with_addresses(vault, page.addresses))

    @post("/resume", status_code=200)
    async def resume_mail(data: JSONBody[PlayerAddress]) -> Resumed:
        """Write to a stopped address again."""
        return await ask(ResumeMailTo(address=data.address))

    @get("/postmaster")
    async def postmaster_mail(after: Position = 0) -> PostmasterPage:
        """Mail to `postmaster@` and `abuse@`, oldest first."""
        return await ask(ListPostmasterMail(after=after))

    handlers = [
        list_undelivered,
        resend_letter,
        give_up_letter,
        list_stopped,
        resume_mail,
        postmaster_mail,
    ]
    return operator_router(service, [Router("/mail", route_handlers=handlers)])


async def _with_addresses(vault: Vault, rows: Sequence[Row]) -> tuple[Row, ...]:
    addresses: dict[str, str] = {}

    async def look_up(player: str) -> None:
        with suppress(Erased):
            addresses[player] = (await vault.identify(player)).address

    await asyncio.gather(*map(look_up, {row.player for row in rows}))
    return tuple(replace(row, address=addresses.get(row.player)) for row in rows)
