"""The proxy's own sockets, and their life through a crash."""

import asyncio
import json
import os
import signal
import stat
from contextlib import suppress
from pathlib import Path

from tests.harness import Up, eventually
from tests.paladin.playing import engine_pids, play
from tests.paladin.scenarios import SEED, WALK
from wulin.client import Client
from wulin_client import paladin as pal
from wulin_client.paladin import Playthrough
from wulin_pal_bridge_proxy.adapters import sockets
from wulin_schemas.problems import Unavailable


class Socket:
    async def open(self, path):
        self.reader, self.writer = await asyncio.open_unix_connection(path)
        return self

    async def ask(self, line=b""):
        self.writer.write(line)
        return json.loads(await self.reader.readline())


async def test_the_socket_takes_the_same_commands(start_proxy, new_game):
    await start_proxy()
    await (other := await new_game()).stop()
    started = await pal.start(other.client, "", SEED)
    assert stat.S_IMODE(Path(started.socket).stat().st_mode) == 0o600
    line = await Socket().open(started.socket)
    assert (await line.ask(b"\xef\xbb\xbfchoose 1\r\n"))["number"] == 1
    assert (await (await Socket().open(started.socket)).ask())["reason"] == "another_client"
    assert (await line.ask(b"\xff\n"))["reason"] == "not_utf8"
    assert (await line.ask(b"x" * 1_000_000))["reason"] == "line_too_long"
    assert (await line.ask(b"advance\nliveness\n"))["liveness"]["verdict"] == "waiting"
    [engine] = engine_pids()
    os.kill(engine, signal.SIGSTOP)
    assert "liveness" in await line.ask(b"key confirm\nliveness\n")
    os.kill(engine, signal.SIGCONT)
    assert (await line.ask())["number"] == 2
    line.writer.write(b"adva")
    line.writer.close()
    assert (await (await Socket().open(started.socket)).ask(b"advance\n"))["number"] == 3


async def test_a_playthrough_resumes_after_the_proxy_is_killed(
    tmp_path, short_tmp, recording, demo
):
    settings = {"WULIN_SDLPAL": str(recording), "WULIN_PAL_DATA": str(demo), "TMPDIR": short_tmp}
    with Up(tmp_path, only=["gateway", "pal-bridge-proxy"], env=settings) as up:
        async with Client(up.url) as wulin:
            started = await pal.start(wulin, "", SEED)
            wulin.token = started.token
            game = Playthrough(wulin)
            await play(game, WALK[:27])
            up.kill("pal-bridge-proxy")

            async def is_back():
                # A question that reached the dying proxy would wait out the whole timeout.
                with suppress(Unavailable, TimeoutError):
                    return await asyncio.wait_for(game.do("look"), 10)

            assert (await eventually(is_back)).observation.mode == "battle"
            await play(game, WALK[27:-1])
            line = await Socket().open(started.socket)
            last = await line.ask(f"{WALK[-1]}\n".encode())
            assert (last["number"], last["dialog"][-1]["text"]) == (len(WALK), "全劇終")


async def test_the_oldest_socket_makes_room(short_tmp, monkeypatch):
    monkeypatch.setattr(sockets, "MAX_SOCKETS", 2)
    doors = sockets.Sockets(Path(short_tmp) / "doors", play=None)
    async with doors.listening():
        paths = [await doors.open(name) for name in "abc"]
        assert [path.exists() for path in paths] == [False, True, True]
