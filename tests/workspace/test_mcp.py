"""The SDK's own client, over streamable HTTP and over stdio."""

import re
import sys
from contextlib import asynccontextmanager

import httpx2
import pytest
from mcp import Client, MCPError, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client

import wulin.client
from tests.harness import clean_environment, free_port
from wulin_gateway.callers import MAX_BODY_BYTES
from wulin_gateway.usecases import arena
from wulin_runtime.rates import Rate
from wulin_sandbox.house import HOUSE_FIGHTERS
from wulin_sandbox.starter import starter_code
from wulin_schemas.problems import Refusal

pytestmark = pytest.mark.usefixtures("arena")

NOISY = """function onIdle(me) {
  console.log("\\x1b[2J" + "x".repeat(900)); me.cast("no_such_" + Math.random()); null.boom;
}"""
ANSWER_CHARS = 8000


@pytest.fixture
def url(environment):
    return f"{environment['WULIN_URL']}/mcp"


def over_stdio(server):
    arguments = ["-m", "wulin", "mcp", "--server", server]
    return StdioServerParameters(command=sys.executable, args=arguments, env=clean_environment())


@asynccontextmanager
async def with_token(url, token):
    async with (
        httpx2.AsyncClient(headers={"Authorization": f"Bearer {token}"}, timeout=90) as http,
        Client(streamable_http_client(url, http_client=http)) as client,
    ):
        yield client


async def say(client, tool, refused=False, **arguments):
    result = await client.call_tool(tool, arguments)
    text = result.content[0].text
    assert result.is_error == refused, text
    return text


async def register(client):
    return (await client.call_tool("register", {"name": "Li"})).structured_content["token"]


@pytest.mark.parametrize("mode", ["auto", "legacy"])
@pytest.mark.parametrize("door", ["http", "stdio"])
async def test_a_client_registers_submits_fights_and_reads_a_diagnosis(
    environment, url, door, mode
):
    server = url if door == "http" else over_stdio(environment["WULIN_URL"])
    async with Client(server, mode=mode) as client:
        tools = (await client.list_tools()).tools
        assert len(tools) == 15 and all(len(tool.description) > 80 for tool in tools)
        [guide] = (await client.list_resources()).resources
        assert "onIdle" in (await client.read_resource(guide.uri)).contents[0].text

        token = await register(client)
        # The stdio command remembers the fighter that it registered.
        me = {"token": token} if door == "http" else {}
        assert "version 1" in await say(client, "submit", code=starter_code(), **me)
        fought = await say(client, "challenge", opponent="chunyang_novice", **me)
        match = re.match(r"Match (\w+): (you|a draw)", fought)[1]
        diagnosis = await say(client, "diagnosis", match=match, **me)
        assert "## You (side a)\n- sanhuan_taoyue:" in diagnosis and "## Battle log" in diagnosis
        status = await say(client, "status", with_code=True, **me)
        assert match in status and starter_code() in status


async def test_answers_stay_short_and_a_fighters_words_stay_its_own(url):
    async with Client(url) as anyone, with_token(url, await register(anyone)) as owner:
        trial = await say(owner, "try_code", code=NOISY, opponent="badao_master", matches=5)
        await say(owner, "submit", code=NOISY)
        first, again = [
            await say(owner, "challenge", opponent="badao_master", key="k") for _ in "12"
        ]
        match = re.match(r"Match (\w+)", first)[1]
        own, public = [await say(who, "diagnosis", match=match) for who in (owner, anyone)]
        losses = await say(owner, "diagnosis")
    assert "## Why you lost" in own and "## Why side a lost" in public
    assert "1. (cast_refused)" in losses and f"/matches/{match}#frame=" in losses
    assert re.search(r"http://\S+/replays/\S+#frame=", trial)
    assert first == again
    assert "Fault, exception at line 2" in trial
    assert "xxxx" in own and "xxxx" not in public
    assert all(len(text) < ANSWER_CHARS and "\x1b" not in text for text in (trial, own))


async def test_a_draft_is_compared_with_a_submitted_version_and_replays_its_match(url):
    async with Client(url) as anyone, with_token(url, await register(anyone)) as owner:
        await say(owner, "submit", code=NOISY)
        lost = await say(owner, "challenge", opponent="chunyang_novice")
        draft = {"code": HOUSE_FIGHTERS["chunyang_master"].code}
        rematch = await say(owner, "rematch", match=re.match(r"Match (\w+)", lost)[1], **draft)
        gauntlet = await say(owner, "gauntlet", vs="novices", baseline_version=1, seed=1, **draft)
    assert rematch.startswith("The draft won") and "They part in frame 0" in rematch
    assert gauntlet.startswith("Better than the baseline") and "| badao_novice |" in gauntlet
    assert max(len(rematch), len(gauntlet)) < ANSWER_CHARS


async def test_refusals_name_their_cause(url):
    async with Client(url) as client:
        token = await register(client)
        for arguments, cause in [
            ({"code": starter_code()}, "no_token"),
            ({"code": starter_code(), "token": token + "x"}, "bad_token"),
            ({"code": "\n\n}", "token": token}, "syntax_error (line 3)"),
            ({"source": "x", "token": token}, "unknown field `source`"),
        ]:
            assert cause in await say(client, "submit", refused=True, **arguments)
        with pytest.raises(MCPError, match="try_code"):
            await client.call_tool("cheat", {})


async def test_a_rate_limit_that_mcp_has_used_up_holds_for_http(url, environment, monkeypatch):
    monkeypatch.setattr(arena, "SUBMISSIONS", Rate("submissions", most=1, window_s=86400))
    async with Client(url) as client:
        token = await register(client)
        await say(client, "submit", code=starter_code(), token=token)
        assert "Try again in" in await say(client, "submit", True, code=NOISY, token=token)
    async with wulin.client.Client(environment["WULIN_URL"], token) as http:
        with pytest.raises(Refusal) as refusal:
            await http.submit(NOISY)
    assert refusal.value.problem.status == 429


async def test_a_foreign_page_and_a_huge_body_are_refused(url):
    ping = {"jsonrpc": "2.0", "id": 1, "method": "ping"}
    async with httpx2.AsyncClient(headers={"Accept": "application/json"}, timeout=90) as http:
        assert (await http.post(url, json=ping)).status_code == 200
        foreign = await http.post(url, json=ping, headers={"Origin": "https://evil.example"})
        huge = await http.post(url, json=ping | {"params": {"x": "x" * MAX_BODY_BYTES}})
        deep = await http.post(
            url, content="[" * 100_000, headers={"Content-Type": "application/json"}
        )
    assert (foreign.status_code, huge.status_code, deep.status_code) == (403, 413, 400)


@pytest.mark.usefixtures("story")
async def test_letters_are_the_tokens_own(url):
    async with Client(url) as client:
        mine, theirs = await register(client), await register(client)
        character = re.search(r"^- (\w+):", await say(client, "read_letters", token=mine), re.M)[1]
        reply = await say(client, "write_letter", to=character, text="What news?", token=mine)
        assert f"({character}), to your letter 1" in reply
        assert reply in await say(client, "read_letters", token=mine)
        assert "No reply" in await say(client, "read_letters", token=theirs)


async def test_a_playthrough_is_started_and_played(url, paladin):
    async with Client(url) as client:
        token = (await client.call_tool("pal_start", {})).structured_content["token"]
        assert "[menu]" in await say(client, "pal_command", command="look", token=token)
        assert "unknown_command" in await say(client, "pal_command", command="fly", token=token)


async def test_stdio_outlasts_a_server_that_is_away(start):
    port = free_port()
    async with Client(over_stdio(f"http://127.0.0.1:{port}")) as client:
        with pytest.raises(MCPError, match="Is it running"):
            await client.list_tools()
        await start("gateway", http_port=port)
        assert "register" in await say(client, "status")
