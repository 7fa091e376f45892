"""The port behind which a language model, or a script, speaks for a character."""

from dataclasses import dataclass
from typing import Protocol

from wulin_schemas.player import Utterance
from wulin_story.persona import Scene


@dataclass(frozen=True)
class Answer:
    """`final` means that there is no use in asking again about this letter."""

    utterance: Utterance
    tokens: int = 0
    final: bool = False
    usd: float | None = None
    """None if the model's price is not known."""


class ModelAway(Exception):
    """Worth trying again. It carries no words of the provider's, which may quote a letter."""

    def __init__(self, kind: str, retry_after_s: float = 0) -> None:
        super().__init__(kind)
        self.retry_after_s = retry_after_s


class AccountRefused(ModelAway):
    """No letter will be answered until the operator fixes the key, the credit or a setting."""


class Model(Protocol):
    name: str

    async def answer(self, scene: Scene) -> Answer: ...

    async def condense(self, scene: Scene) -> Answer:
        """New notes on the player, from the old notes and the remembered exchanges."""

    async def check(self) -> str:
        """A sentence that says all is well, or else a `Refusal`."""
