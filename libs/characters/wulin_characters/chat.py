"""A scene and its tools in the chat format that litellm takes."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import msgspec

from wulin_schemas.player import SpokenCall, Utterance
from wulin_schemas.tools import ToolCall
from wulin_story import persona
from wulin_story.recall.quoting import making_room, quoted
from wulin_story.state import Result
from wulin_story.tools import tool_reply

Message = dict[str, Any]

_BOUNDS = ("minimum", "maximum")


@dataclass(frozen=True)
class Chat:
    messages: list[Message]
    tools: Sequence[type[ToolCall]] = ()
    tool_choice: str | None = None


def tool_schema(tool: type[ToolCall], *, bounds: bool = True) -> dict[str, Any]:
    """The struct's tag is the tool's name, its docstring the description, its fields the rest."""
    config = tool.__struct_config__
    schema = msgspec.json.schema_components([tool])[1][tool.__name__]
    parameters = {
        "type": "object",
        "properties": {
            name: field if bounds else _bounds_in_words(field)
            for name, field in schema["properties"].items()
            if name != config.tag_field
        },
        "required": [key for key in schema["required"] if key != config.tag_field],
    }
    function = {"name": config.tag, "description": schema["description"], "parameters": parameters}
    return {"type": "function", "function": function}


def _bounds_in_words(field: dict[str, Any]) -> dict[str, Any]:
    words = ", ".join(f"{bound} {field[bound]}" for bound in _BOUNDS if bound in field)
    plain = {key: value for key, value in field.items() if key not in _BOUNDS}
    return (
        plain | {"description": f"{field.get('description', '')} ({words})".strip()}
        if words
        else plain
    )


def with_tools(scene: persona.Scene) -> Chat:
    messages = [says("system", persona.instructions(scene)), *_letters(scene)]
    for number, (utterance, results) in enumerate(scene.rounds):
        if utterance.calls:
            messages += _tool_round(number, utterance, results)
    return Chat(messages, scene.tools, "none" if scene.is_last_round else None)


def without_tools(scene: persona.Scene) -> Chat:
    """Nothing but text, which any provider takes. What the tools did is told in words."""
    done = [
        f"- {called['name']} {called['arguments']}: {json.dumps(tool_reply(result))}"
        for utterance, results in scene.rounds
        for call, result in zip(utterance.calls, results, strict=True)
        if (called := _echo(call, result))
    ]
    heading = "# Your tools are put away now, so write the letter. What they did"
    system = "\n".join([persona.instructions(scene), "", heading, *(done or ["Nothing."])])
    return Chat([says("system", system), *_letters(scene)])


def says(role: str, text: str) -> Message:
    return {"role": role, "content": text}


def _letters(scene: persona.Scene) -> Iterator[Message]:
    """Recalled passages are mostly the player's words, so they never go in the system's message.

    They open the first letter, since some providers refuse two messages in a row from one role.
    So a scene that is stripped of its exchanges loses the passages too.
    """
    recalled = quoted(scene.recalled)
    for exchange in making_room(scene.exchanges, len(recalled.encode())):
        yield says("user", recalled + exchange.letter)
        yield says("assistant", exchange.reply)
        recalled = ""
    yield says("user", scene.letter)


def _tool_round(number: int, utterance: Utterance, results: Sequence[Result]) -> Iterator[Message]:
    # Some providers take only ids of exactly nine letters and digits.
    ids = [f"call{number:02}{index:03}" for index in range(len(results))]
    calls = [
        {"id": id, "type": "function", "function": _echo(call, result), **call.reasoning}
        for id, call, result in zip(ids, utterance.calls, results, strict=True)
    ]
    text = utterance.text or None
    yield {"role": "assistant", "content": text, "tool_calls": calls, **utterance.reasoning}
    for id, result in zip(ids, results, strict=True):
        yield {"role": "tool", "tool_call_id": id, "content": json.dumps(tool_reply(result))}


def _echo(call: SpokenCall, result: Result) -> dict[str, str]:
    """Providers refuse a conversation that repeats their own malformed call."""
    readable = result.tool and result.refused != "malformed_arguments"
    return {"name": result.tool or "unknown", "arguments": (readable and call.arguments) or "{}"}
