"""A model whose calls are counted, retried, and held to a budget."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from typing import Protocol

from wulin_characters.chat import Chat
from wulin_characters.model import AccountRefused, Answer, Model, ModelAway
from wulin_schemas.problems import Refusal
from wulin_story.persona import Scene

MAX_TRIES = 4
FIRST_PAUSE_S = 2.0


class ChatModel(Model, Protocol):
    async def chat(self, chat: Chat) -> Answer: ...


@dataclass
class Cost:
    """`usd` is None until a call has a price that litellm knows."""

    calls: int = 0
    tokens: int = 0
    usd: float | None = None


@dataclass
class Budget:
    tokens_left: int


@dataclass
class Metered:
    model: ChatModel
    budget: Budget
    cost: Cost
    name: str = field(init=False)

    def __post_init__(self) -> None:
        self.name = self.model.name

    async def chat(self, chat: Chat) -> Answer:
        return await self._counted(lambda: self.model.chat(chat))

    async def answer(self, scene: Scene) -> Answer:
        return await self._counted(lambda: self.model.answer(scene))

    async def condense(self, scene: Scene) -> Answer:
        return await self._counted(lambda: self.model.condense(scene))

    async def check(self) -> str:
        return await self.model.check()

    async def _counted(self, ask: Callable[[], Awaitable[Answer]]) -> Answer:
        if self.budget.tokens_left <= 0:
            raise Refusal("out_of_tokens", "The tokens are used up; --tokens allows more.")
        answer = await self._retried(ask)
        self.budget.tokens_left -= answer.tokens
        self.cost.calls += 1
        self.cost.tokens += answer.tokens
        if answer.usd is not None:
            self.cost.usd = (self.cost.usd or 0) + answer.usd
        return answer

    async def _retried(self, ask: Callable[[], Awaitable[Answer]]) -> Answer:
        tries = 0
        while True:
            try:
                return await ask()
            except ModelAway as away:
                tries += 1
                if tries == MAX_TRIES or isinstance(away, AccountRefused):
                    raise no_answer(self.name, away) from None
                await asyncio.sleep(away.retry_after_s or FIRST_PAUSE_S * 2 ** (tries - 1))


def no_answer(model: str, away: ModelAway) -> Refusal:
    if isinstance(away, AccountRefused):
        advice = "Check the model's name, the key and the credit."
    else:
        advice = "Check WULIN_MODEL_API_BASE, or raise WULIN_MODEL_TIMEOUT_S."
    return Refusal("model_failed", f"{model} gave no answer: {away}. {advice}", 502)
