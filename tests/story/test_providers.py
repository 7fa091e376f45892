"""Providers with a protocol of their own, set up as docs/worlds.md says, on the stand-in."""

import json
import socket

import pytest
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa

from tests.harness import eventually
from tests.story.provider import Response


@pytest.fixture
def agent(story_client, start, provider, monkeypatch):
    """A client that ignored the stand-in's address would fail before it sent anything."""
    look_up, strays = socket.getaddrinfo, []

    def only_the_stand_in(host, port, *rest, **options):
        if f"http://{host}:{port}" != provider.url:
            strays.append(host)
            raise socket.gaierror(host)
        return look_up(host, port, *rest, **options)

    monkeypatch.setattr(socket, "getaddrinfo", only_the_stand_in)
    monkeypatch.setenv("NO_GCE_CHECK", "true")
    monkeypatch.setenv("OLLAMA_API_BASE", provider.url)
    yield lambda model, **more: start("npc-agent", model=model, model_api_base=provider.url, **more)
    assert strays == []


async def test_ollama_is_asked_for_a_chat_with_room_for_it(story_client, agent, provider):
    def message(reason="stop", **fields):
        counts = {"prompt_eval_count": 9, "eval_count": 1}
        return Response(
            {"message": {"role": "assistant", **fields}, "done_reason": reason} | counts
        )

    provider.routes["/api/show"] = lambda body: provider.paths.append("/api/show")
    call = {"function": {"name": "change_friendship", "arguments": {"change": 2}}}
    provider.plan = [
        message(content="", thinking="They are kind.", tool_calls=[call]),
        message("length", content="Come"),
        message(content="Come in."),
    ]
    await agent("ollama/qwen3")
    assert (await story_client.write("jack", "Soup?")).text == "Come in."

    assert provider.paths == ["/api/chat"] * 3
    first, second, _ = provider.requests
    assert "format" not in first
    assert first["options"]["num_ctx"] == 16_384
    assert second["messages"][2]["thinking"] == "They are kind."
    assert (await story_client.progress()).friendship == {"jack": 2}


async def test_anthropic_gets_its_thinking_blocks_back(story_client, agent, provider):
    def message(reason, *content):
        usage = {"input_tokens": 9, "output_tokens": 1}
        body = {"id": "1", "type": "message", "role": "assistant", "model": "claude"}
        return Response(body | {"content": content, "stop_reason": reason, "usage": usage})

    thinking = {"type": "thinking", "thinking": "They are kind.", "signature": "c2ln"}
    call = {"type": "tool_use", "id": "t1", "name": "change_friendship", "input": {"change": 2}}
    provider.plan = [
        message("tool_use", thinking, call),
        message("end_turn", {"type": "text", "text": "Come in."}),
        message("refusal"),
    ]
    await agent("anthropic/claude-sonnet-4-5", model_api_key="a-key-for-tests")
    assert (await story_client.write("jack", "Soup?")).text == "Come in."
    assert provider.requests[1]["messages"][1]["content"][0] == thinking
    assert (await story_client.write("jack", "A curse")).text.startswith("Can't stop")


async def test_vertex_logs_in_and_gets_its_signature_back(
    story_client, agent, provider, monkeypatch
):
    def candidate(*parts):
        content = {"role": "model", "parts": parts}
        usage = {"promptTokenCount": 9, "candidatesTokenCount": 1, "totalTokenCount": 10}
        candidates = [{"content": content, "finishReason": "STOP"}]
        return Response({"candidates": candidates, "usageMetadata": usage})

    key = rsa.generate_private_key(65537, 2048).private_bytes(
        serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    account = {
        "type": "service_account",
        "project_id": "town",
        "client_email": "wulin@town.example",
        "private_key": key.decode(),
        "token_uri": f"{provider.url}/token",
    }
    monkeypatch.setenv("VERTEXAI_CREDENTIALS", json.dumps(account))
    monkeypatch.setenv("VERTEXAI_LOCATION", "europe-west4")
    provider.routes["/token"] = Response({"error": "invalid_grant"}, 400)
    call = {"name": "change_friendship", "args": {"change": 2}}
    provider.plan = [
        candidate({"functionCall": call, "thoughtSignature": "c2ln"}),
        candidate({"text": "The key is under the mat.", "thought": True}, {"text": "Come in."}),
        Response({"promptFeedback": {"blockReason": "PROHIBITED_CONTENT"}, "usageMetadata": {}}),
    ]
    service = await agent("vertex_ai/gemini-2.5-flash")
    await story_client.post("yan", "Soup?")
    assert list(await eventually(service.alarms.raised)) == ["model_account"]
    provider.routes["/token"] = Response({"access_token": "a-token", "expires_in": 3600})
    assert (await story_client.replies(1))[0].text == "Come in."

    assert "/projects/town/locations/europe-west4/" in provider.paths[0]
    [declared] = provider.requests[0]["tools"]
    tools = {tool["name"]: tool for tool in declared["function_declarations"]}
    # Gemini refuses an object whose `properties` is empty.
    assert "properties" not in tools["duel"].get("parameters", {})
    assert provider.requests[1]["contents"][1]["parts"][0]["thoughtSignature"] == "c2ln"
    assert (await story_client.write("jack", "A curse")).text.startswith("Can't stop")
