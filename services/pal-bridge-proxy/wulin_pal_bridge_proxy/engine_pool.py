"""The engines that this replica runs. An engine holds nothing that the log does not."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator, Callable
from contextlib import AbstractAsyncContextManager, AsyncExitStack, asynccontextmanager
from dataclasses import dataclass, field
from typing import Annotated, ParamSpec, TypeVar

import msgspec
from prometheus_client import Gauge

from wulin_pal_engine.games import adventure_folder, game_info
from wulin_pal_engine.installation import HOW_TO_ATTACH, Installation
from wulin_pal_engine.session import Session, open_session
from wulin_schemas.playthrough import Checkpoint, GameInfo, PlaythroughStarted, StartPlaythrough
from wulin_schemas.problems import Refusal, Unavailable

P = ParamSpec("P")
T = TypeVar("T")

IDLE_BEFORE_EVICTION_S = 60
PICTURE_EVERY_S = 1
MAX_WAITING_COMMANDS = 8

ENGINES = Gauge("wulin_pal_engines", "SDLPAL engines running")

logger = logging.getLogger(__name__)


class EngineSettings(msgspec.Struct, frozen=True, kw_only=True):
    sdlpal: str | None = None
    """The engine with the bridge linked in, or a script that `exec`s it."""
    pal_data: str | None = None
    """The game's folder. It is only read."""
    pal_engines: Annotated[int, msgspec.Meta(ge=1)] = 16
    """For each replica. When all are taken, one that has been idle for a minute makes room."""
    pal_window: bool = False
    """Show each engine in a window, and start it with fast-forward off."""
    pal_public: bool = False
    """Keep pictures of any game, since the gateway may show them."""


@dataclass
class EngineSlot:
    """One playthrough's place at this replica. Its commands take turns."""

    session: Session | None = None
    engine: AsyncExitStack | None = None
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)
    callers: int = 0
    used_at: float = 0
    pictured_at: float = 0


class EnginePool:
    def __init__(self, settings: EngineSettings) -> None:
        self.settings = settings
        self._window = settings.pal_window
        self._slots: dict[str, EngineSlot] = {}
        ENGINES.set_function(lambda: len(self._running()))

    async def installation(self) -> Installation:
        """Read anew each time: the operator may have replaced the files."""
        return await _hiding_paths(Installation.at, self.settings.sdlpal, self.settings.pal_data)

    def session(self, id: str) -> Session | None:
        return slot.session if (slot := self._slots.get(id)) else None

    @asynccontextmanager
    async def turn(self, id: str) -> AsyncIterator[None]:
        slot = self._slots.setdefault(id, EngineSlot())
        if slot.callers > MAX_WAITING_COMMANDS:
            detail = f"{MAX_WAITING_COMMANDS} commands already wait for this playthrough."
            raise Refusal("playthrough_busy", detail, 429, retry_after_s=1)
        slot.callers += 1
        try:
            async with slot.lock:
                try:
                    yield
                except BaseException:
                    # The engine may now be ahead of the log, or behind it.
                    await self.release(id)
                    raise
        finally:
            slot.callers -= 1
            slot.used_at = time.monotonic()
            self._forget_if_empty(id)

    async def launch(self, id: str, installation: Installation, seed: int) -> Session:
        """Call it, like `launch_new` and `launch_again`, during the playthrough's turn."""
        return await self._launch(id, AsyncExitStack(), installation, seed)

    async def launch_new(self, request: StartPlaythrough) -> tuple[Session, Installation]:
        """Of the operator's game, or of the adventure that is asked for."""
        async with AsyncExitStack() as held:
            installation = await self._install(held, request.adventure, request.variation)
            return await self._launch(request.id, held, installation, request.seed), installation

    async def launch_again(
        self, id: str, start: PlaythroughStarted, at: Checkpoint | None = None
    ) -> Session:
        """With the milestones that it began with, whatever the game's folder says by now."""
        async with AsyncExitStack() as held:
            installation = await self._install(held, start.adventure, start.variation)
            installation = installation.as_recorded(start.data_hash)
            info = start.game or GameInfo()
            opening = open_session(installation, start.seed, window=self._window, info=info, at=at)
            return await self._start_in_slot(id, held, opening)

    async def _install(
        self, held: AsyncExitStack, adventure: str | None, variation: int
    ) -> Installation:
        if adventure is None or not self.settings.sdlpal:
            return await self.installation()
        data = await asyncio.to_thread(held.enter_context, adventure_folder(adventure, variation))
        return await _hiding_paths(Installation.at, self.settings.sdlpal, data)

    async def _launch(
        self, id: str, held: AsyncExitStack, installation: Installation, seed: int
    ) -> Session:
        info = await _hiding_paths(game_info, installation.data)
        opening = open_session(installation, seed, window=self._window, info=info)
        return await self._start_in_slot(id, held, opening)

    async def _start_in_slot(
        self, id: str, held: AsyncExitStack, opening: AbstractAsyncContextManager[Session]
    ) -> Session:
        await self.release(id)
        while len(running := self._running()) >= self.settings.pal_engines:
            await self.release(self._longest_idle(running))
        slot = self._slots[id]
        slot.engine = held.pop_all()
        slot.session = await slot.engine.enter_async_context(opening)
        return slot.session

    def picture_is_due(self, id: str) -> bool:
        """A player that thinks between commands gets one for each, and a script is not slowed."""
        return time.monotonic() - self._slots[id].pictured_at >= PICTURE_EVERY_S

    def note_picture(self, id: str) -> None:
        self._slots[id].pictured_at = time.monotonic()

    def interrupt(self, id: str) -> None:
        """End the command that is under way, without waiting for a turn."""
        if session := self.session(id):
            session.engine.kill()

    async def release(self, id: str) -> None:
        slot = self._slots.get(id)
        if slot and slot.engine:
            engine, slot.engine, slot.session = slot.engine, None, None
            self._forget_if_empty(id)
            await engine.aclose()

    async def aclose(self) -> None:
        await asyncio.gather(*map(self.release, self._running()))

    def _running(self) -> list[str]:
        return [id for id, slot in self._slots.items() if slot.engine]

    def _longest_idle(self, running: list[str]) -> str:
        latest = time.monotonic() - IDLE_BEFORE_EVICTION_S
        idle = [id for id in running if not self._slots[id].callers]
        for each in idle:
            if (session := self._slots[each].session) and session.memory.finished:
                return each
        id = min(idle, key=lambda id: self._slots[id].used_at, default=None)
        if id is None or self._slots[id].used_at > latest:
            detail = f"All {len(running)} engines are in use; stop a playthrough, or try later."
            raise Unavailable("engines_busy", detail, retry_after_s=IDLE_BEFORE_EVICTION_S)
        logger.info("playthrough %s is idle and gives up its engine", id)
        return id

    def _forget_if_empty(self, id: str) -> None:
        if not (self._slots[id].engine or self._slots[id].callers):
            del self._slots[id]


async def _hiding_paths(read: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    try:
        return await asyncio.to_thread(read, *args, **kwargs)
    except Refusal as refusal:
        # Its words name the operator's files, and anyone may ask to play.
        logger.warning("%s", refusal)
        detail = f"No working SDLPAL engine is attached. {HOW_TO_ATTACH}"
        raise Refusal(refusal.code, detail, refusal.problem.status) from None
