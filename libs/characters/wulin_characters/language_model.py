"""Any provider that litellm knows. Importing this module takes seconds and hundreds of MB."""

import asyncio
import json
import logging
import os
import re
from collections import Counter
from dataclasses import replace
from typing import Any

import msgspec

from wulin_characters.chat import (
    Chat,
    says,
    tool_schema,
    with_tools,
    without_tools,
)
from wulin_characters.chat import Message as Message
from wulin_characters.failures import Failure, failure_of
from wulin_characters.model import AccountRefused, Answer, ModelAway
from wulin_characters.settings import ModelSettings
from wulin_schemas.player import SpokenCall, Utterance
from wulin_schemas.problems import Refusal
from wulin_schemas.tools import ToolCall
from wulin_story import persona
from wulin_story.model_text import is_refusal, read_text
from wulin_story.tools import TOOLS

# Left to itself, litellm downloads tables and tokenizers, and loads any .env file that it finds.
os.environ.setdefault("LITELLM_LOCAL_MODEL_COST_MAP", "True")
os.environ.setdefault("LITELLM_OFFLINE_MODE", "True")
os.environ.setdefault("LITELLM_MODE", "PRODUCTION")

import litellm
from litellm.exceptions import BadRequestError, UnprocessableEntityError

_BYTES_PER_TOKEN = 3
_SERVER_FAILURES_BEFORE_A_TEST = 3
_MAX_FAILING_CHATS = 10_000
# litellm reports these as a normal stop, and keeps the provider's own word beside it.
_BROKE_OFF = re.compile(r"error|insufficient|abort|malformed|unexpected", re.I)
_DECLINED = Utterance(text="")

# Their logs and errors quote the prompt.
litellm.suppress_debug_info = True
litellm.turn_off_message_logging = True
for _library in ("LiteLLM", "openai", "httpx"):
    logging.getLogger(_library).setLevel(logging.CRITICAL)

logger = logging.getLogger(__name__)


class Knock(ToolCall, frozen=True, kw_only=True, tag="knock"):
    """Knock on the door."""

    times: int


_TEST = Chat([says("user", "Call the knock tool, twice.")], [Knock, *TOOLS.values()])


class LanguageModel:
    def __init__(self, name: str, settings: ModelSettings) -> None:
        # With tools, litellm's `ollama/` makes the model write nothing but JSON.
        self._route = re.sub("^ollama/", "ollama_chat/", name)
        try:
            provider = litellm.get_llm_provider(self._route, api_base=settings.model_api_base)[1]
        except BadRequestError:
            detail = (
                f"WULIN_MODEL={name} names no provider that litellm knows; write PROVIDER/MODEL."
            )
            raise Refusal("bad_setting", detail) from None
        self.name = name
        self._settings = settings
        self._options: dict[str, Any] = {}
        if provider == "ollama_chat":
            self._options["num_ctx"] = settings.model_context_tokens
            # litellm asks Ollama about a model that it has no entry for. That blocks the event
            # loop, and goes to the default address.
            litellm.model_cost.setdefault(self._route, {"litellm_provider": provider})
        self._takes_bounds = True
        self._server_failures = Counter[tuple[int, str]]()

    async def answer(self, scene: persona.Scene) -> Answer:
        """If the provider will not take the whole scene, it is asked again with less."""
        forgetful = replace(scene, summary="", exchanges=())
        chat = with_tools(scene)
        outcome = await self._ask(chat)
        if isinstance(outcome, Failure):
            shorter = [with_tools(forgetful)]
            if outcome.fault != "letter":
                shorter = [without_tools(scene), without_tools(forgetful)]
            for simpler in shorter:
                if isinstance(outcome, Failure) and simpler != chat:
                    chat, outcome = simpler, await self._ask(simpler, provider_works=True)
        return self._or_declined(outcome)

    async def condense(self, scene: persona.Scene) -> Answer:
        notes = persona.notes_to_condense(scene.summary, scene.exchanges)
        chat = Chat([says("system", persona.CONDENSING), says("user", notes)])
        return self._or_declined(await self._ask(chat))

    async def check(self) -> str:
        try:
            answer = await self._complete(_TEST)
        except Exception as error:
            detail = f"{self.name} failed with {type(error).__name__}: {error}"
            raise Refusal("model_failed", detail[:300], 502) from None
        if not answer.utterance.calls:
            detail = f"{self.name} answers, but called no tool when asked to."
            raise Refusal("model_calls_no_tools", detail, 502)
        return f"{self.name} answers, and calls tools."

    def _or_declined(self, outcome: Answer | Failure) -> Answer:
        if isinstance(outcome, Answer):
            return outcome
        logger.warning("%s declines a letter: %s", self.name, outcome.kind)
        return Answer(_DECLINED, final=True)

    async def _ask(self, chat: Chat, provider_works: bool = False) -> Answer | Failure:
        """A failure that is returned is this chat's own. Any other is raised."""
        try:
            return await self._complete(chat)
        except Exception as error:
            failure = failure_of(error)
        if failure.fault in ("account", "later"):
            raise _away(failure)
        if failure.fault == "letter" or provider_works:
            return failure
        if failure.fault == "server" and not self._keeps_failing(chat, failure):
            raise _away(failure)
        # No wording tells a bad letter from a bad account, but a request with no letter does.
        try:
            await self._complete(_TEST)
        except Exception as error:
            raise _away(failure_of(error)) from None
        return failure

    def _keeps_failing(self, chat: Chat, failure: Failure) -> bool:
        if len(self._server_failures) >= _MAX_FAILING_CHATS:
            self._server_failures.clear()
        key = hash(repr(chat)), failure.kind
        self._server_failures[key] += 1
        return self._server_failures[key] >= _SERVER_FAILURES_BEFORE_A_TEST

    async def _complete(self, chat: Chat) -> Answer:
        bounds = self._takes_bounds
        try:
            response = await self._request(chat, bounds)
        except (BadRequestError, UnprocessableEntityError) as error:
            if not (bounds and chat.tools and failure_of(error).fault == "request"):
                raise
            # Some providers refuse a number's bounds, each in its own words, and some refuse an
            # answer that passes them. The rules enforce them anyway.
            response = await self._request(chat, bounds=False)
            self._takes_bounds = False
        choice = response.choices[0]
        # A server that reports no usage must not be free of the daily caps.
        size_bytes = len(json.dumps([chat.messages, choice.message.model_dump()]))
        tokens = max(response.usage.total_tokens, 0) or size_bytes // _BYTES_PER_TOKEN
        utterance = _utterance(choice.message)
        native_reason = _extras(choice).get("native_finish_reason", "")
        if (
            choice.finish_reason == "content_filter"
            or _extras(choice.message).get("refusal")
            or (not utterance.calls and is_refusal(utterance.text))
        ):
            logger.warning("%s declines a letter in its answer", self.name)
            return Answer(_DECLINED, tokens, final=True)
        if choice.finish_reason == "length" or _BROKE_OFF.search(str(native_reason)):
            # None of it is safe to send: it may be reasoning whose closing mark never came.
            logger.warning("an answer of %s broke off; see WULIN_MODEL_MAX_TOKENS", self.name)
            return Answer(Utterance(text="", cut_off=True), tokens)
        return Answer(utterance, tokens)

    async def _request(self, chat: Chat, bounds: bool) -> Any:
        settings = self._settings
        # The client's own timeout is for each read, so a slow drip would never end.
        async with asyncio.timeout(settings.model_timeout_s):
            return await litellm.acompletion(
                model=self._route,
                messages=chat.messages,
                tools=[tool_schema(tool, bounds=bounds) for tool in chat.tools] or None,
                tool_choice=chat.tool_choice if chat.tools else None,
                max_tokens=settings.model_max_tokens,
                api_base=settings.model_api_base,
                api_key=settings.model_api_key,
                max_retries=0,
                drop_params=True,
                **self._options,
            )


def _away(failure: Failure) -> ModelAway:
    away = ModelAway if failure.fault in ("later", "server") else AccountRefused
    return away(failure.kind, failure.retry_after_s)


def _utterance(message: Any) -> Utterance:
    written = read_text(_clean(message.content))
    calls = tuple(
        SpokenCall(
            name=_clean(call.function.name),
            arguments=_clean(call.function.arguments),
            reasoning=_picked(call.model_dump(), "provider_specific_fields", "extra_content"),
        )
        for call in message.tool_calls or ()
    )
    # Each provider takes reasoning back only under the name that it used. litellm copies all of
    # them to `reasoning_content`, which Groq and Cerebras refuse.
    reasoning = _picked(_extras(message), "reasoning", "reasoning_details") or _picked(
        message.model_dump(), "reasoning_content", "thinking_blocks", "reasoning_items"
    )
    return Utterance(text=written.text, calls=calls or written.calls, reasoning=reasoning)


def _extras(part: Any) -> dict[str, Any]:
    return getattr(part, "provider_specific_fields", None) or {}


def _picked(fields: dict[str, Any], *names: str) -> dict[str, Any]:
    picked = {name: fields[name] for name in names if fields.get(name) not in (None, [], {})}
    return msgspec.json.decode(_clean(json.dumps(picked, ensure_ascii=False)), type=dict)


def _clean(text: str | None) -> str:
    """JSON can spell half of a surrogate pair, which UTF-8 cannot."""
    return (text or "").encode(errors="replace").decode().strip()
