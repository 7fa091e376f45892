"""Publishing the world, and finding the edition that a letter was opened under."""

import asyncio
from collections.abc import Mapping

from wulin_eventlog.entities import Entities
from wulin_eventlog.log import Log
from wulin_runtime.private import PrivateContent
from wulin_sandbox.house import HOUSE_FIGHTERS
from wulin_schemas.ids import content_hash
from wulin_schemas.picture import PICTURE, PictureHash, StorePicture
from wulin_schemas.problems import Refusal, Unavailable
from wulin_schemas.world import WORLD, WORLD_ID, Published, PublishWorld, World
from wulin_story import picture, publication
from wulin_story.source.world import read_world
from wulin_worlds.folder import SHIPPED_WORLD, load_files, load_pictures


class Worlds:
    def __init__(self, log: Log, private: PrivateContent) -> None:
        self._log = log
        self._private = private
        self._entities = Entities(log, WORLD, publication)
        self._pictures = Entities(log, PICTURE, picture)
        self._recent: dict[int, World] = {}

    async def publish(self, request: PublishWorld) -> Published:
        return await self._publish(request.files, only_if_first=False)

    async def store_picture(self, request: StorePicture) -> PictureHash:
        digest = content_hash(request.content)
        await self._pictures.execute(digest, request.content)
        return PictureHash(hash=digest)

    async def publish_shipped_if_first(self) -> None:
        if (await self._entities.load(WORLD_ID)).world is None:
            for content in load_pictures(SHIPPED_WORLD):
                await self.store_picture(StorePicture(content=content))
            await self._publish(load_files(SHIPPED_WORLD), only_if_first=True)

    async def check_ready(self) -> None:
        await self.current()

    async def current(self) -> tuple[int, World]:
        state = await self._entities.load(WORLD_ID)
        if state.world is None:
            raise Unavailable("no_world", "No world has been published yet.")
        self._remember(state.edition, state.world)
        return state.edition, state.world

    async def edition(self, edition: int) -> World:
        if edition not in self._recent:
            await self.current()
        if world := self._recent.get(edition):
            return world
        async for record in self._log.history(WORLD.subject(WORLD_ID)):
            for published in WORLD.events(record):
                if published.edition == edition:
                    self._remember(edition, published.world)
                    return published.world
        raise LookupError(f"the log has no edition {edition} of the world")

    async def _publish(self, files: Mapping[str, str], *, only_if_first: bool) -> Published:
        reading = await asyncio.to_thread(read_world, files, HOUSE_FIGHTERS)
        if reading.world is None:
            first = next(finding for finding in reading.findings if finding.fatal)
            detail = f"{first.file}:{first.line}: {first.message}"
            raise Refusal("invalid_world", detail, line=first.line)
        for path, digest in reading.world.pictures.items():
            if (await self._pictures.load(digest)).media_type is None:
                detail = f"{path}: store it first, with POST /api/v1/operator/world/pictures."
                raise Refusal("unknown_picture", detail)
        for character in reading.world.characters.values():
            if character.duel and character.duel.code_hash:
                await self._private.put(files[character.duel.fighter].encode())
        command = publication.Publish(reading.world, only_if_first)
        decision = await self._entities.execute(WORLD_ID, command)
        edition, changed = decision.state.edition, bool(decision.events)
        return Published(edition=edition, title=reading.world.title, changed=changed)

    def _remember(self, edition: int, world: World) -> None:
        self._recent[edition] = world
        if len(self._recent) > 8:
            del self._recent[next(iter(self._recent))]
