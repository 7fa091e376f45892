"""A playthrough on a server, from Python.

async with Client("http://127.0.0.1:8080") as wulin:
    game = await Playthrough.start(wulin, agent="my-agent")
    print((await game.do("choose 1")).dialog)
"""

import asyncio
import secrets
from collections.abc import AsyncIterator
from urllib.parse import quote

from wulin_client.server import Client
from wulin_schemas.paladin import Reply
from wulin_schemas.playthrough import (
    PLAYTHROUGH,
    CommandLine,
    NewPlaythrough,
    PlaythroughDiagnosis,
    RecordPage,
    StartedWithToken,
    TranscriptEntry,
    TranscriptPage,
)
from wulin_schemas.problems import Refusal, Unavailable
from wulin_schemas.tokens import claimed_entity

_RETRIES = 3


class Playthrough:
    def __init__(self, client: Client, id: str | None = None) -> None:
        """Without an id, the one that the client's token acts for."""
        self._client = client
        self.id = id or claimed_entity((client.token or "").strip(), PLAYTHROUGH.name)
        if self.id is None:
            detail = "Set WULIN_PAL_TOKEN to the token that `wulin pal new` prints."
            raise Refusal("no_token", detail, 401)
        self._path = f"/playthroughs/{quote(self.id, safe='')}"

    @staticmethod
    async def start(
        client: Client,
        agent: str = "",
        seed: int | None = None,
        *,
        adventure: str | None = None,
        variation: int = 0,
    ) -> "Playthrough":
        """From here on, the client acts for the new playthrough."""
        started = await start(client, agent, seed, adventure=adventure, variation=variation)
        client.token = started.token
        return Playthrough(client)

    async def do(self, command: str) -> Reply:
        """Waits through a restart of the server; the key keeps a command from running twice."""
        path, body, key = f"{self._path}/commands", CommandLine(command), secrets.token_hex(8)
        for _ in range(_RETRIES):
            try:
                return await self._client.call("POST", path, Reply, body, key=key)
            except Refusal as refusal:
                passing = isinstance(refusal, Unavailable) or refusal.problem.status == 429
                if not (passing or refusal.code == "fenced"):
                    raise
                await asyncio.sleep(refusal.problem.retry_after_s or 0)
        return await self._client.call("POST", path, Reply, body, key=key)

    async def stop(self) -> None:
        await self._client.send("POST", f"/api/v1{self._path}/stop")

    async def diagnosis(self) -> PlaythroughDiagnosis:
        return await self._client.call("GET", f"{self._path}/diagnostics", PlaythroughDiagnosis)

    def record(self) -> AsyncIterator[RecordPage]:
        return self._client.pages(f"{self._path}/record", RecordPage)

    async def transcript(self) -> AsyncIterator[TranscriptEntry]:
        async for page in self._client.pages(f"{self._path}/transcript", TranscriptPage):
            for entry in page.entries:
                yield entry


async def start(
    client: Client,
    agent: str,
    seed: int | None,
    key: str | None = None,
    *,
    adventure: str | None = None,
    variation: int = 0,
) -> StartedWithToken:
    order = NewPlaythrough(agent=agent, seed=seed, adventure=adventure, variation=variation)
    return await client.call("POST", "/playthroughs", StartedWithToken, order, key=key)
