"""All that a player needs of a game. A local session offers it, and so does a server's client."""

from collections.abc import Awaitable, Callable
from typing import Protocol

from wulin_schemas.paladin import Reply


class Playable(Protocol):
    async def do(self, line: str, /) -> Reply: ...


Player = Callable[[Playable], Awaitable[None]]
