"""Watching Chinese Paladin. This is the one place that decides who sees a game's words and art."""

import asyncio
import re

import msgspec
from msgspec.structs import replace

from wulin_gateway.access import Access
from wulin_paladin import turns, withholding
from wulin_paladin.dialog import unpack_lines
from wulin_paladin.memory.journal import LOST_NOTE, unpack_note
from wulin_paladin.memory.traces import unpack_floor
from wulin_runtime.service import Service
from wulin_schemas.paladin import Reply
from wulin_schemas.playthrough import CommandPlayed
from wulin_schemas.playthrough_views import (
    GetPlaythroughStandings,
    GetRecordedSteps,
    GetStoredPicture,
    Standings,
    Step,
    Steps,
)
from wulin_schemas.problems import Refusal

# An agent may paste its token where a command belongs.
_TOKEN = re.compile(r"\b(playthrough|fighter)\.[\w-]+\.[\w-]+")


class _Settings(msgspec.Struct, frozen=True):
    pal_public: bool = False
    """Show anyone the words and pictures of every game, and the players' notes."""


class PlaythroughWatching:
    def __init__(self, service: Service) -> None:
        self._all_is_public = service.settings(_Settings).pal_public
        self._access = Access(service)
        self._ask = service.bus.ask
        self._find = service.private.find

    async def standings(self, game: str | None = None) -> Standings:
        return await self._ask(GetPlaythroughStandings(game=game))

    async def steps(self, id: str, number: int | None, token: str = "") -> Steps:
        sees_all = await self._sees_all(id, token)
        recorded = await self._ask(GetRecordedSteps(id=id, number=number))
        withheld = not (sees_all or recorded.game.public)
        notes = recorded.notes[::-1] if sees_all else []
        steps = (self._step(played, notes, withheld) for played in recorded.commands)
        floor = await self._find(recorded.floor_hash) if recorded.floor_hash else None
        return Steps(
            position=recorded.position,
            withheld=withheld,
            steps=list(await asyncio.gather(*steps)),
            floor=unpack_floor(floor) if floor and not withheld else [],
            picture=None if withheld else recorded.picture,
        )

    async def picture(self, id: str, number: int, token: str = "") -> bytes:
        sees_all = await self._sees_all(id, token)
        stored = await self._ask(GetStoredPicture(id=id, number=number))
        if not (sees_all or stored.public):
            raise Refusal("withheld", "This game's art is shown only to its player.", 403)
        if (picture := await self._find(stored.content_hash)) is None:
            raise Refusal("content_lost", "The server has lost this picture.", 410)
        return picture

    async def _sees_all(self, id: str, token: str) -> bool:
        if token:
            await self._access.playthrough(token, id)
        return bool(token) or self._all_is_public

    async def _step(
        self, played: CommandPlayed, notes: list[tuple[int, str]], withheld: bool
    ) -> Step:
        command, reply = played.command, await self._reply(played)
        if withheld:
            command, reply = withholding.command(command), withholding.reply(reply)
        texts = [await self._find(digest) for after, digest in notes if after == played.number]
        return Step(
            number=played.number,
            scene=played.scene,
            command=_without_tokens(command),
            reply=replace(reply, detail=_without_tokens(reply.detail)),
            walked=played.walked,
            notes=[_without_tokens(unpack_note(text)) if text else LOST_NOTE for text in texts],
        )

    async def _reply(self, played: CommandPlayed) -> Reply:
        reply, heard = turns.bare_report(played), played.dialog
        reply = replace(reply, observation=played.observation, progress=played.progress)
        if heard and (stored := await self._find(heard.content_hash)):
            return replace(reply, dialog=tuple(unpack_lines(stored, heard.first_seq)))
        return reply


def _without_tokens(text: str) -> str:
    return _TOKEN.sub(rf"\1.{withholding.HIDDEN}", text)
