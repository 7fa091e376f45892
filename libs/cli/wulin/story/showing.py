"""An offline story in words: what followed from a letter, a prompt, and where the player is."""

import json
import textwrap
from collections.abc import Iterator

import msgspec
from msgspec.structs import replace

from wulin.story.printing import describe_progress, transcript
from wulin_characters.chat import Chat, tool_schema
from wulin_characters.offline.session import Happening, Outcome
from wulin_schemas.player import (
    AnswerRecorded,
    DuelAgreed,
    HistoryEntry,
    MemoryCondensed,
    Progress,
    ReplyWritten,
)
from wulin_schemas.world import World
from wulin_story.progress import count_of


def outcome_lines(outcome: Outcome) -> Iterator[str]:
    """Each line of a letter is marked, so that no letter can pass for a tool call."""
    for each in outcome.happenings:
        if each.reply and isinstance(each.event, ReplyWritten):
            occasion = "" if each.event.occasion == "answer" else f" ({each.event.occasion})"
            yield f"{each.event.character}@{occasion}"
            text = f"{each.reply.text.strip()}\n--\n{each.reply.status}"
            yield textwrap.indent(text, "  | ", lambda _: True)
        elif isinstance(each.event, DuelAgreed):
            yield "  · duel"
        elif not (isinstance(each.event, MemoryCondensed) and not each.event.tokens):
            yield from transcript([_entry(each)])


def prompt_lines(chat: Chat) -> Iterator[str]:
    for message in chat.messages:
        yield f"===== {message['role']} =====\n{message['content']}\n"
    yield "===== tools ====="
    for tool in chat.tools:
        yield json.dumps(tool_schema(tool)["function"], ensure_ascii=False)


def describe_state(world: World, progress: Progress) -> str:
    counts = {key: count_of(key, world, progress) for key in world.counts}
    return describe_progress(replace(progress, counts=counts))


def _entry(happening: Happening) -> HistoryEntry:
    event = happening.event
    data = msgspec.json.decode(msgspec.json.encode(msgspec.structs.asdict(event)))
    # Offline, nothing is really encrypted.
    if isinstance(event, AnswerRecorded):
        data["content"] = msgspec.json.decode(event.content.ciphertext)
    if isinstance(event, MemoryCondensed):
        data["summary"] = msgspec.json.decode(event.summary.ciphertext)
    return HistoryEntry(sequence=0, time=happening.time, type=type(event).__name__, data=data)
