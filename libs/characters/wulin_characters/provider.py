"""litellm, set up to be quiet and to fetch nothing. Importing this module takes seconds."""

import json
import logging
import os
import re
from typing import Any

import msgspec

from wulin_schemas.player import SpokenCall, Utterance

# Left to itself, litellm downloads tables and tokenizers, and loads any .env file that it finds.
os.environ.setdefault("LITELLM_LOCAL_MODEL_COST_MAP", "True")
os.environ.setdefault("LITELLM_OFFLINE_MODE", "True")
os.environ.setdefault("LITELLM_MODE", "PRODUCTION")

import litellm as litellm
from litellm.exceptions import BadRequestError

# Their logs and errors quote the prompt.
litellm.suppress_debug_info = True
litellm.turn_off_message_logging = True
for _library in ("LiteLLM", "openai", "httpx"):
    logging.getLogger(_library).setLevel(logging.CRITICAL)


def route_to(name: str, api_base: str | None, context_tokens: int) -> dict[str, Any] | None:
    """The arguments that reach this model, or None if litellm knows no such provider."""
    # With tools, litellm's `ollama/` makes the model write nothing but JSON.
    model = re.sub("^ollama/", "ollama_chat/", name)
    try:
        provider = litellm.get_llm_provider(model, api_base=api_base)[1]
    except BadRequestError:
        return None
    if provider != "ollama_chat":
        return {"model": model}
    # litellm asks Ollama about a model that it has no entry for. That blocks the event loop, and
    # goes to the default address.
    litellm.model_cost.setdefault(model, {"litellm_provider": provider})
    return {"model": model, "num_ctx": context_tokens}


def utterance_of(message: Any) -> Utterance:
    """With whatever reasoning must go back to the provider beside its calls."""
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
    reasoning = _picked(extras(message), "reasoning", "reasoning_details") or _picked(
        message.model_dump(), "reasoning_content", "thinking_blocks", "reasoning_items"
    )
    return Utterance(text=_clean(message.content), calls=calls, reasoning=reasoning)


def price_of(response: Any) -> float | None:
    """In US dollars. litellm gives 0 for some models whose price it does not know."""
    return response._hidden_params.get("response_cost") or None


def extras(part: Any) -> dict[str, Any]:
    return getattr(part, "provider_specific_fields", None) or {}


def _picked(fields: dict[str, Any], *names: str) -> dict[str, Any]:
    picked = {name: fields[name] for name in names if fields.get(name) not in (None, [], {})}
    return msgspec.json.decode(_clean(json.dumps(picked, ensure_ascii=False)), type=dict)


def _clean(text: str | None) -> str:
    """JSON can spell half of a surrogate pair, which UTF-8 cannot."""
    return (text or "").encode(errors="replace").decode().strip()
