"""The command line under a proxy, and under a locale that cannot spell Chinese."""

import asyncio
import os
import sys

import pytest
from mcp import Client as McpClient
from mcp import StdioServerParameters

from tests.harness import clean_environment, free_port, wulin
from wulin.client import Client
from wulin_client.proxies import is_this_machine
from wulin_schemas.problems import Refusal, Unavailable

ASCII = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}


@pytest.fixture
def set_proxy(monkeypatch):
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    return monkeypatch.setenv


async def run(*arguments, **options):
    done = await asyncio.to_thread(wulin, *arguments, encoding="utf-8", **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


async def test_no_proxy_stands_between_a_command_and_this_machine(
    arena, environment, set_proxy, tmp_path
):
    url = environment["WULIN_URL"]
    for name, scheme in ("HTTP_PROXY", "http"), ("ALL_PROXY", "socks5"), ("all_proxy", "socks"):
        set_proxy(name, f"{scheme}://127.0.0.1:{free_port()}")
        async with Client(url) as client:
            await client.rules()
    assert "Registered" in await run("workspace", "init", tmp_path / "agent", "--server", url)
    arguments = ["-m", "wulin", "mcp", "--server", url]
    mcp = StdioServerParameters(command=sys.executable, args=arguments, env=clean_environment())
    async with McpClient(mcp) as client:
        assert (await client.list_tools()).tools


@pytest.mark.parametrize(("scheme", "greeting"), [("http", b"GET"), ("socks5", b"\5\1\0")])
async def test_another_machine_is_asked_through_the_proxy(set_proxy, scheme, greeting):
    heard = []

    async def hear(reader, writer):
        heard.append(await reader.readexactly(3))
        writer.write(b"\5\xff")
        writer.close()

    async with await asyncio.start_server(hear, "127.0.0.1", 0) as proxy:
        set_proxy("ALL_PROXY", f"{scheme}://127.0.0.1:{proxy.sockets[0].getsockname()[1]}")
        async with Client("http://wulin.invalid") as client:
            with pytest.raises(Unavailable):
                await client.rules()
    assert heard == [greeting]


def test_a_proxy_that_cannot_be_used_is_named_without_its_password(set_proxy):
    set_proxy("ALL_PROXY", "socks4://li:secret@127.0.0.1:1")
    with pytest.raises(Refusal, match="ALL_PROXY") as raised:
        Client("http://wulin.invalid")
    assert "secret" not in str(raised.value)


def test_which_addresses_are_this_machine():
    here = ["localhost:1", "a.LOCALHOST", "127.0.0.2", "[::1]:1", "0.0.0.0"]
    elsewhere = ["localhost.example", "127.0.0.1.example", "localhost@wulin.example", "["]
    assert [host for host in here + elsewhere if is_this_machine(f"http://{host}")] == here


async def test_a_chinese_name_in_an_ascii_locale(arena, environment, tmp_path):
    url, options = environment["WULIN_URL"], {"env": ASCII, "cwd": tmp_path}
    token = await run("register", "李逍遙", "--server", url, **options)
    async with Client(url, token) as client:
        assert (await client.me()).name == "李逍遙"
    assert "劍.js" in await run("new", "劍.js", **options)
    assert "劍.js" in await run("fight", "劍.js", "badao_novice", "--html", "戰.html", **options)
    escaped = await run("new", "刀.js", env={"PYTHONIOENCODING": "ascii"}, cwd=tmp_path)
    assert "\\u5200.js" in escaped
    garbled = await asyncio.to_thread(wulin, "register", "\udcc0\udcee", "--server", url)
    assert garbled.returncode == 1 and "Use a UTF-8 locale" in garbled.stderr
