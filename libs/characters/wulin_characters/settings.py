"""The `WULIN_MODEL*` variables."""

from typing import Annotated

import msgspec

Count = Annotated[int, msgspec.Meta(ge=1)]


class ModelSettings(msgspec.Struct, frozen=True, kw_only=True):
    model: str | None = None
    """As litellm names it. With none, characters answer from their scripted lines."""
    model_api_base: str | None = None
    """In place of the provider's own address, such as http://127.0.0.1:8081/v1."""
    model_api_key: str | None = None
    """In place of the provider's own variable. It is a secret."""
    model_timeout_s: Annotated[float, msgspec.Meta(gt=0)] = 60
    """For one call."""
    model_max_tokens: Count = 2_000
    """For one answer, with its reasoning."""
    model_context_tokens: Count = 16_384
    """For Ollama, which cuts a prompt to its own small default and does not say so."""
