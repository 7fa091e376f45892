"""Any provider that litellm knows. Importing this module takes seconds and hundreds of MB."""

import asyncio
import json
import logging
import re
from collections import Counter
from dataclasses import replace
from typing import Any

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
from wulin_characters.provider import extras, litellm, price_of, route_to, utterance_of
from wulin_characters.settings import ModelSettings
from wulin_schemas.player import Utterance
from wulin_schemas.problems import Refusal
from wulin_schemas.tools import ToolCall
from wulin_story import persona
from wulin_story.model_text import is_refusal, read_text
from wulin_story.tools import TOOLS

_BYTES_PER_TOKEN = 3
_SERVER_FAILURES_BEFORE_A_TEST = 3
_MAX_FAILING_CHATS = 10_000
# litellm reports these as a normal stop, and keeps the provider's own word beside it.
_BROKE_OFF = re.compile(r"error|insufficient|abort|malformed|unexpected", re.I)
_DECLINED = Utterance(text="")
_REFUSED_REQUESTS = litellm.exceptions.BadRequestError, litellm.exceptions.UnprocessableEntityError

logger = logging.getLogger(__name__)


class Knock(ToolCall, frozen=True, kw_only=True, tag="knock"):
    """Knock on the door."""

    times: int


_TEST = Chat([says("user", "Call the knock tool, twice.")], [Knock, *TOOLS.values()])


class LanguageModel:
    def __init__(self, name: str, settings: ModelSettings) -> None:
        route = route_to(name, settings.model_api_base, settings.model_context_tokens)
        if route is None:
            detail = (
                f"WULIN_MODEL={name} names no provider that litellm knows; write PROVIDER/MODEL."
            )
            raise Refusal("bad_setting", detail)
        self.name = name
        self._settings = settings
        self._route = route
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
        return await self.chat(Chat([says("system", persona.CONDENSING), says("user", notes)]))

    async def chat(self, chat: Chat) -> Answer:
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
        if failure.fault == "server":
            # An outage may have ended between the two requests.
            return await self._ask(chat, provider_works=True)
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
        except _REFUSED_REQUESTS as error:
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
        utterance = _utterance(choice.message, chat)
        usd = price_of(response)
        native_reason = extras(choice).get("native_finish_reason", "")
        if (
            choice.finish_reason == "content_filter"
            or extras(choice.message).get("refusal")
            or (not utterance.calls and is_refusal(utterance.text))
        ):
            logger.warning("%s declines a letter in its answer", self.name)
            return Answer(_DECLINED, tokens, final=True, usd=usd)
        if choice.finish_reason == "length" or _BROKE_OFF.search(str(native_reason)):
            # None of it is safe to send: it may be reasoning whose closing mark never came.
            logger.warning("an answer of %s broke off; see WULIN_MODEL_MAX_TOKENS", self.name)
            return Answer(Utterance(text="", cut_off=True), tokens, usd=usd)
        return Answer(utterance, tokens, usd=usd)

    async def _request(self, chat: Chat, bounds: bool) -> Any:
        settings = self._settings
        # The client's own timeout is for each read, so a slow drip would never end.
        async with asyncio.timeout(settings.model_timeout_s):
            return await litellm.acompletion(
                messages=chat.messages,
                tools=[tool_schema(tool, bounds=bounds) for tool in chat.tools] or None,
                tool_choice=chat.tool_choice if chat.tools else None,
                max_tokens=settings.model_max_tokens,
                api_base=settings.model_api_base,
                api_key=settings.model_api_key,
                max_retries=0,
                drop_params=True,
                **self._route,
            )


def _away(failure: Failure) -> ModelAway:
    away = ModelAway if failure.fault in ("later", "server") else AccountRefused
    return away(failure.kind, failure.retry_after_s)


def _utterance(message: Any, chat: Chat) -> Utterance:
    said = utterance_of(message)
    written = read_text(said.text, chat.tools)
    return Utterance(text=written.text, calls=said.calls or written.calls, reasoning=said.reasoning)
