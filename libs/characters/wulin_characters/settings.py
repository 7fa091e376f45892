"""The `WULIN_MODEL*` variables."""

from typing import Annotated

import msgspec

Count = Annotated[int, msgspec.Meta(ge=1)]


class ModelSettings(msgspec.Struct, frozen=True, kw_only=True):
    model: str | None = None
    """As litellm names it. With none, characters answer from their scripted lines."""
    model_api_base: str | None = None
    model_api_key: str | None = None
    model_timeout_s: Annotated[float, msgspec.Meta(gt=0)] = 60
    model_max_tokens: Count = 2_000
    model_context_tokens: Count = 16_384
    """For Ollama, which cuts a prompt to its own small default and does not say so."""
