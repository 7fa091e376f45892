"""One request to a contestant's model. Importing this module takes seconds."""

import os
from dataclasses import dataclass
from typing import Any

from wulin.study.model_tools import TOOLS
from wulin.study.settings import Contestant
from wulin_characters.chat import Message, tool_schema
from wulin_characters.failures import Failure, failure_of
from wulin_characters.provider import litellm, price_of, route_to, utterance_of
from wulin_schemas.player import Utterance
from wulin_schemas.problems import Refusal
from wulin_text.safe import one_line

TOOL_SCHEMAS = [tool_schema(tool) for tool in TOOLS.values()]


@dataclass(frozen=True)
class Completion:
    """`tokens` is 0 if the provider did not say."""

    utterance: Utterance
    tokens: int
    usd: float | None


class ProviderFailed(Exception):
    def __init__(self, failure: Failure, words: str) -> None:
        super().__init__(words)
        self.failure = failure


class Provider:
    def __init__(self, contestant: Contestant) -> None:
        self._contestant = contestant
        self._route = route_to(
            contestant.model or "", contestant.api_base, contestant.context_tokens
        )
        if self._route is None:
            detail = f"{contestant.model} names no provider that litellm knows."
            raise Refusal("bad_study", f"{contestant.name}: {detail} Write PROVIDER/MODEL.")
        # A server of the study's choosing gets no key that was meant for the provider itself.
        self._key = "none" if contestant.api_base else None
        if variable := contestant.api_key_env:
            self._key = os.environ.get(variable, "").strip()
            if not self._key:
                raise Refusal("no_key", f"{contestant.name} needs a key in ${variable}.")

    async def complete(self, messages: list[Message], max_tokens: int, wait_s: float) -> Completion:
        own: dict[str, Any] = {"api_base": self._contestant.api_base, "api_key": self._key}
        # A retry may be charged, so only the caller makes one, and counts it.
        own |= {"max_retries": 0, "drop_params": True, "timeout": wait_s, **(self._route or {})}
        try:
            response = await litellm.acompletion(
                messages=messages,
                tools=TOOL_SCHEMAS,
                max_tokens=max_tokens,
                **own | self._contestant.options,
            )
            utterance = utterance_of(response.choices[0].message)
        except Exception as error:
            raise self._failed(error) from None
        return Completion(utterance, max(response.usage.total_tokens, 0), self._price(response))

    def _price(self, response: Any) -> float | None:
        if prices := self._contestant.usd_per_million_tokens:
            usage = response.usage
            return (
                float(usage.prompt_tokens * prices[0] + usage.completion_tokens * prices[1]) / 1e6
            )
        return price_of(response)

    def _failed(self, error: Exception) -> ProviderFailed:
        failure, words = failure_of(error), str(error)
        if isinstance(error, litellm.exceptions.AuthenticationError):
            failure = Failure(failure.kind, "account")
        if self._contestant.api_key_env and self._key:
            words = words.replace(self._key, "…")
        return ProviderFailed(failure, one_line(words, 300))
