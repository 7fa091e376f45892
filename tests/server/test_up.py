import hashlib
import io
import os
import platform
import random
import socket
import tarfile
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import httpx
import pytest

from tests.harness import Up, eventually, free_port, wulin
from wulin.client import Client
from wulin.commands.get_nats import RELEASE, from_release
from wulin.local import system
from wulin.local.system import free_ports
from wulin_schemas.problems import Refusal

ARENA = ("gateway", "arena-sim", "replay-store", "diagnostics")


def one_line(result):
    assert result.returncode == 1
    [line] = result.stderr.splitlines()
    return line


def is_running(pid):
    try:
        os.kill(pid, 0)
    except ProcessLookupError:
        return False
    return True


async def test_everything_is_the_same_after_kill_9_and_a_rebuild(tmp_path):
    data, fighter = tmp_path / "my data", tmp_path / "fighter.js"

    async def everything(up):
        async with Client(up.url, token) as me:
            [match] = (await me.matches((await me.me()).id)).matches
            views = (me.replay(match.id), me.diagnosis(match.id), me.leaderboard())
            return [await view for view in views]

    with Up(data, "--no-ladder") as up:
        assert httpx.get(f"{up.url}/readyz", timeout=90).status_code == 200
        token = wulin("register", "李逍遙", "--server", up.url).stdout.strip()
        wulin("new", fighter)
        tokenless = wulin("submit", fighter, "--server", up.url)
        assert (tokenless.returncode, "Set WULIN_TOKEN" in tokenless.stderr) == (1, True)
        variables = {"WULIN_URL": up.url, "WULIN_TOKEN": token}
        submitted = wulin("submit", fighter, "--challenge", "badao_novice", env=variables)
        assert "Version 1 is in" in submitted.stdout, submitted.stderr
        before = await everything(up)
        up.kill_everything()

    assert "arena: folded again" in wulin("rebuild", "--data", data).stdout
    with Up(data, "--no-ladder", only=ARENA) as up:
        assert await everything(up) == before
        assert "arena: folded again" in wulin("rebuild", "--data", data).stdout
        assert await everything(up) == before


async def test_what_dies_is_restarted_and_sigterm_leaves_nothing(tmp_path):
    with Up(tmp_path, "--no-ladder", only=ARENA) as up:
        assert "Another `wulin up`" in one_line(wulin("up", "--data", tmp_path))
        killed = {name: up.pids()[name] for name in ("nats", "replay-store")}
        for name in killed:
            up.kill(name)
        await eventually(lambda: all(up.pids().get(n, pid) != pid for n, pid in killed.items()))
        await eventually(lambda: httpx.get(f"{up.url}/api/v1/leaderboard", timeout=30).is_success)
        children = up.pids().values()
    assert up.process.returncode == 0
    assert not any(map(is_running, children))


def test_a_busy_port_gets_one_line(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        result = wulin("up", "--data", tmp_path, "--http-port", port)
    assert str(port) in one_line(result) and "--http-port" in result.stderr


def test_a_missing_or_old_nats_server_gets_one_line(tmp_path):
    server = tmp_path / "nats-server"
    ports = ("--http-port", free_port(), "--smtp-port", free_port())
    up = partial(wulin, "up", "--data", tmp_path, *ports, env={"WULIN_NATS_SERVER": str(server)})
    assert "there is none at WULIN_NATS_SERVER" in one_line(up())
    server.write_text("#!/bin/sh\necho nats-server: v2.9.10\n")
    server.chmod(0o755)
    assert f"2.10.23 or newer, and {server} is 2.9.10" in one_line(up())


def test_a_downloaded_nats_server_must_match_its_checksum(tmp_path, monkeypatch):
    monkeypatch.setattr(platform, "system", lambda: "Darwin")
    monkeypatch.setattr(platform, "machine", lambda: "arm64")
    name = f"nats-server-{RELEASE}-darwin-arm64"
    archive = tmp_path / f"{name}.tar.gz"
    with tarfile.open(archive, "w:gz") as tar:
        member = tarfile.TarInfo(f"{name}/nats-server")
        member.size = 7
        tar.addfile(member, io.BytesIO(b"program"))
    digest = hashlib.sha256(archive.read_bytes()).hexdigest()
    (tmp_path / "SHA256SUMS").write_text(f"{digest}  {archive.name}\n")

    with HTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)
    ) as site:
        threading.Thread(target=site.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{site.server_port}"
        assert from_release(tmp_path, url).read_bytes() == b"program"
        archive.write_bytes(archive.read_bytes() + b"\0")
        with pytest.raises(Refusal, match="checksum"):
            from_release(tmp_path, url)
        site.shutdown()


def test_a_port_is_given_out_once_and_its_owner_can_listen(monkeypatch):
    given, other = free_ports(2)
    system._reserved.pop().close()
    monkeypatch.setattr(random.SystemRandom, "sample", lambda *_: [given, other])
    assert free_ports(2) == [other]
    socket.create_server(("127.0.0.1", given)).close()
