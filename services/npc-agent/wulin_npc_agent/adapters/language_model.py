"""Any provider that litellm knows. Importing this module takes seconds and hundreds of MB."""

import asyncio
import json
import logging
import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

import msgspec

from wulin_npc_agent.model import Answer, ModelAway
from wulin_npc_agent.settings import Settings
from wulin_schemas.player import SpokenCall, Utterance
from wulin_schemas.problems import Refusal
from wulin_schemas.tools import ToolCall
from wulin_story import persona
from wulin_story.state import Result
from wulin_story.tools import tool_reply

# Left to itself, the import downloads a price list and loads any .env file that it finds.
os.environ.setdefault("LITELLM_LOCAL_MODEL_COST_MAP", "True")
os.environ.setdefault("LITELLM_MODE", "PRODUCTION")

import litellm
from litellm.exceptions import (
    BadRequestError,
    ContentPolicyViolationError,
    ContextWindowExceededError,
)

Message = dict[str, Any]

_BYTES_PER_TOKEN = 3
_LONGEST_RETRY_AFTER_S = 600

# Their logs and errors quote the prompt.
litellm.suppress_debug_info = True
litellm.turn_off_message_logging = True
for _library in ("LiteLLM", "openai", "httpx"):
    logging.getLogger(_library).setLevel(logging.CRITICAL)

logger = logging.getLogger(__name__)


class Knock(ToolCall, frozen=True, kw_only=True, tag="knock"):
    """Knock on the door."""

    times: int


class LanguageModel:
    def __init__(self, name: str, settings: Settings) -> None:
        try:
            litellm.get_llm_provider(name, api_base=settings.model_api_base)
        except BadRequestError:
            detail = (
                f"WULIN_MODEL={name} names no provider that litellm knows; write PROVIDER/MODEL."
            )
            raise Refusal("bad_setting", detail) from None
        self.name = name
        self._settings = settings

    async def answer(self, scene: persona.Scene) -> Answer:
        choice = "none" if scene.is_last_round else None
        return await self._ask(list(_conversation(scene)), scene.tools, choice)

    async def condense(self, scene: persona.Scene) -> Answer:
        notes = persona.notes_to_condense(scene.summary, scene.exchanges)
        return await self._ask([_says("system", persona.CONDENSING), _says("user", notes)])

    async def check(self) -> str:
        try:
            answer = await self._complete([_says("user", "Call the knock tool, twice.")], [Knock])
        except Exception as error:
            detail = f"{self.name} failed with {type(error).__name__}: {error}"
            raise Refusal("model_failed", detail[:300], 502) from None
        if not answer.utterance.calls:
            detail = f"{self.name} answers, but called no tool when asked to."
            raise Refusal("model_calls_no_tools", detail, 502)
        return f"{self.name} answers, and calls tools."

    async def _ask(
        self,
        messages: list[Message],
        tools: Sequence[type[ToolCall]] = (),
        choice: str | None = None,
    ) -> Answer:
        try:
            return await self._complete(messages, tools, choice)
        except Exception as error:
            # A bad request is the operator's to mend, unless this same letter was accepted before.
            accepted_before = messages[-1]["role"] == "tool"
            if isinstance(error, ContentPolicyViolationError | ContextWindowExceededError) or (
                accepted_before and getattr(error, "status_code", None) == 400
            ):
                logger.warning("%s declines a letter: %s", self.name, type(error).__name__)
                return Answer(Utterance(text=""), final=True)
            raise ModelAway(type(error).__name__, _retry_after_s(error)) from None

    async def _complete(
        self, messages: list[Message], tools: Sequence[type[ToolCall]], choice: str | None = None
    ) -> Answer:
        settings = self._settings
        # The client's own timeout is for each read, so a slow drip would never end.
        async with asyncio.timeout(settings.model_timeout_s):
            response = await litellm.acompletion(
                model=self.name,
                messages=messages,
                tools=[tool_schema(tool) for tool in tools] or None,
                tool_choice=choice if tools else None,
                max_tokens=settings.model_max_tokens,
                api_base=settings.model_api_base,
                api_key=settings.model_api_key,
                max_retries=0,
                drop_params=True,
            )
        message = response.choices[0].message
        calls = (
            SpokenCall(name=_clean(call.function.name), arguments=_clean(call.function.arguments))
            for call in message.tool_calls or ()
        )
        utterance = Utterance(text=_clean(message.content), calls=tuple(calls))
        # A server that reports no usage must not be free of the daily caps.
        estimate = len(msgspec.json.encode([messages, utterance])) // _BYTES_PER_TOKEN
        return Answer(utterance, tokens=max(response.usage.total_tokens, 0) or estimate)


def tool_schema(tool: type[ToolCall]) -> dict[str, Any]:
    """The struct's tag is the tool's name, its docstring the description, its fields the rest."""
    config = tool.__struct_config__
    schema = msgspec.json.schema_components([tool])[1][tool.__name__]
    parameters = {
        "type": "object",
        "properties": {k: v for k, v in schema["properties"].items() if k != config.tag_field},
        "required": [key for key in schema["required"] if key != config.tag_field],
    }
    function = {"name": config.tag, "description": schema["description"], "parameters": parameters}
    return {"type": "function", "function": function}


def _conversation(scene: persona.Scene) -> Iterator[Message]:
    yield _says("system", persona.instructions(scene))
    for exchange in scene.exchanges:
        yield _says("user", exchange.letter)
        yield _says("assistant", exchange.reply)
    yield _says("user", scene.letter)
    for number, (utterance, results) in enumerate(scene.rounds):
        if utterance.calls:
            yield from _tool_round(number, utterance, results)


def _tool_round(number: int, utterance: Utterance, results: Sequence[Result]) -> Iterator[Message]:
    # Some providers take only ids of exactly nine letters and digits.
    ids = [f"call{number:02}{index:03}" for index in range(len(results))]
    calls = [
        {"id": id, "type": "function", "function": _echo(call, result)}
        for id, call, result in zip(ids, utterance.calls, results, strict=True)
    ]
    yield {"role": "assistant", "content": utterance.text or None, "tool_calls": calls}
    for id, result in zip(ids, results, strict=True):
        yield {"role": "tool", "tool_call_id": id, "content": json.dumps(tool_reply(result))}


def _echo(call: SpokenCall, result: Result) -> dict[str, str]:
    """Providers refuse a conversation that repeats their own malformed call."""
    readable = result.tool and result.refused != "malformed_arguments"
    return {"name": result.tool or "unknown", "arguments": (readable and call.arguments) or "{}"}


def _says(role: str, text: str) -> Message:
    return {"role": role, "content": text}


def _clean(text: str | None) -> str:
    """JSON can spell half of a surrogate pair, which UTF-8 cannot."""
    return (text or "").encode(errors="replace").decode().strip()


def _retry_after_s(error: Exception) -> float:
    headers = getattr(error, "litellm_response_headers", None) or {}
    with suppress(ValueError):
        return min(int(headers.get("retry-after", "")), _LONGEST_RETRY_AFTER_S)
    return 0
