"""A unix socket for each playthrough: one line of text in, one line of JSON out.

There is no token. Only this process's own user can reach the folder.
"""

import asyncio
import os
import stat
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, closing, suppress
from functools import partial
from pathlib import Path

import msgspec

from wulin_paladin.commands import Question
from wulin_paladin.turns import question_in
from wulin_schemas.paladin import Reply
from wulin_schemas.playthrough import MAX_LINE_CHARS, PlayCommand
from wulin_schemas.problems import Refusal

MAX_SOCKETS = 200
_MAX_LINE_BYTES = 4 * MAX_LINE_CHARS + 2
_HANDOVER_S = 0.5


class Sockets:
    def __init__(self, folder: Path, play: Callable[[PlayCommand], Awaitable[Reply]]) -> None:
        self._folder, self._play = folder, play
        self._servers: dict[str, asyncio.Server] = {}
        self._clients: set[asyncio.StreamWriter] = set()

    @asynccontextmanager
    async def listening(self) -> AsyncIterator[None]:
        """The files outlive the process, so that after a crash the same sockets answer again."""
        for path in self._folder.glob("*.sock"):
            await self.open(path.stem)
        try:
            yield
        finally:
            for id, server in self._servers.items():
                server.close()
                # From Python 3.13 on, closing removes the file.
                if not self._path(id).exists():
                    self._path(id).touch()
            for client in self._clients:
                client.close()

    async def open(self, id: str) -> Path:
        self._claim_folder()
        self.close(id)
        if len(self._servers) >= MAX_SOCKETS:
            self.close(next(iter(self._servers)))
        serve = partial(self._serve, id, asyncio.Lock())
        path = self._path(id)
        self._servers[id] = await asyncio.start_unix_server(serve, path, limit=_MAX_LINE_BYTES)
        path.chmod(0o600)
        return path

    def close(self, id: str) -> None:
        if server := self._servers.pop(id, None):
            server.close()
        self._path(id).unlink(missing_ok=True)

    def _path(self, id: str) -> Path:
        return self._folder / f"{id}.sock"

    def _claim_folder(self) -> None:
        self._folder.mkdir(mode=0o700, exist_ok=True)
        found = self._folder.lstat()
        if found.st_uid != os.getuid() or found.st_mode != stat.S_IFDIR | 0o700:
            raise Refusal("unsafe_folder", f"{self._folder} is not this user's alone.", 500)

    async def _serve(
        self,
        id: str,
        taken: asyncio.Lock,
        reader: asyncio.StreamReader,
        writer: asyncio.StreamWriter,
    ) -> None:
        self._clients.add(writer)
        with suppress(OSError), closing(writer):
            try:
                # A client that has just left may not have been noticed yet.
                await asyncio.wait_for(taken.acquire(), _HANDOVER_S)
            except TimeoutError:
                writer.write(_refusal("another_client", "Another client is connected."))
            else:
                try:
                    await self._converse(id, reader, writer)
                finally:
                    taken.release()
        self._clients.discard(writer)

    async def _converse(
        self, id: str, reader: asyncio.StreamReader, writer: asyncio.StreamWriter
    ) -> None:
        """Answers in order, except that `liveness` overtakes a command that is under way."""

        async def respond(line: bytes | None) -> None:
            reply = await self._answer(id, line)
            with suppress(OSError):
                writer.write(reply)
                await writer.drain()

        under_way = None
        try:
            async for line in _lines(reader):
                if line and question_in(line.decode(errors="replace")) == Question("liveness"):
                    await respond(line)
                    continue
                if under_way:
                    await under_way
                under_way = asyncio.create_task(respond(line))
        finally:
            if under_way:
                await under_way

    async def _answer(self, id: str, line: bytes | None) -> bytes:
        if line is None:
            return _refusal("line_too_long", f"A command has {MAX_LINE_CHARS} characters at most.")
        try:
            reply = await self._play(PlayCommand(id=id, command=line.decode("utf-8-sig").strip()))
        except UnicodeDecodeError:
            return _refusal("not_utf8", "A command is UTF-8 text.")
        except Refusal as refusal:
            return _refusal(refusal.code, str(refusal))
        return msgspec.json.encode(reply) + b"\n"


def _refusal(reason: str, detail: str) -> bytes:
    return msgspec.json.encode(Reply(status="refused", reason=reason, detail=detail)) + b"\n"


async def _lines(reader: asyncio.StreamReader) -> AsyncIterator[bytes | None]:
    """None, once, for a line that is too long. A line that was never finished is not a command."""
    discarding = False
    while True:
        try:
            line = await reader.readuntil()
        except asyncio.IncompleteReadError:
            return
        except asyncio.LimitOverrunError as overrun:
            await reader.readexactly(overrun.consumed)
            if not discarding:
                yield None
            discarding = True
            continue
        if not discarding:
            yield line
        discarding = False
