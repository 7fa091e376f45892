"""A model's tools. It reads their docstrings."""

import re
from dataclasses import dataclass
from typing import Literal

import msgspec

from wulin.study.allowance import Allowance
from wulin.study.records import Turn
from wulin.study.task import MAX_NOTES_CHARS, NOTES_FILE
from wulin_schemas.gauntlet import WHOLE_HOUSE
from wulin_schemas.problems import Refusal, Unavailable
from wulin_schemas.tools import ToolCall
from wulin_workspace import requests
from wulin_workspace.folder import Folder

GuideSection = Literal["The rules", "Sects", "Maps", "A fuller fighter", "The diagnosis"]


class ReadGuide(ToolCall, frozen=True, kw_only=True, tag="read_guide"):
    """Read one section of the game's guide."""

    section: GuideSection


class TryCode(ToolCall, frozen=True, kw_only=True, tag="try_code"):
    """Play a whole script without submitting it, for scores and a diagnosis. It uses one trial.
    `opponent` is a house fighter such as badao_adept, or novices, adepts, masters, elders, house.
    """

    code: str
    opponent: str = WHOLE_HOUSE


class Submit(ToolCall, frozen=True, kw_only=True, tag="submit"):
    """Make a whole script your fighter's version."""

    code: str


class WriteNotes(ToolCall, frozen=True, kw_only=True, tag="write_notes"):
    """Replace your notes. They are all that you will remember in the next round."""

    text: str


TOOLS = {str(tool.__struct_config__.tag): tool for tool in (ReadGuide, TryCode, Submit, WriteNotes)}


@dataclass(frozen=True)
class Tools:
    turn: Turn
    allowance: Allowance
    folder: Folder

    async def call(self, name: str, arguments: str, key: str) -> str:
        """What the model is told. With the same `key`, a call counts once."""
        try:
            return await self._use(_read_call(name, arguments), key)
        except Unavailable:
            raise
        except Refusal as refusal:
            if TOOLS.get(name) is Submit:
                self.allowance.count_invalid(refusal.problem, key)
            line = f" (line {refusal.problem.line})" if refusal.problem.line else ""
            return f"Refused, {refusal.code}{line}: {refusal}"

    async def _use(self, call: ToolCall, key: str) -> str:
        match call:
            case ReadGuide():
                guide = self.folder.read("guide.md", requests.MAX_FILE_BYTES).decode()
                return guide_section(guide, call.section)
            case TryCode():
                trial = requests.Gauntlet(code=call.code, vs=call.opponent.lower())
                return (await self.allowance.perform(trial, key)).words
            case Submit():
                return (await self.allowance.perform(requests.Submit(code=call.code), key)).words
        assert isinstance(call, WriteNotes)
        self.turn.record.notes = call.text[:MAX_NOTES_CHARS]
        self.folder.write(NOTES_FILE, self.turn.record.notes)
        cut = len(call.text) > MAX_NOTES_CHARS
        return f"Saved, but cut to {MAX_NOTES_CHARS:,} characters." if cut else "Saved."


def guide_section(guide: str, title: str) -> str:
    sections = re.split(r"^(?=## )", guide, flags=re.MULTILINE)
    return next(each for each in sections if each.startswith(f"## {title}\n")).strip()


def _read_call(name: str, arguments: str) -> ToolCall:
    if name not in TOOLS:
        raise Refusal("unknown_tool", f"The tools are {', '.join(TOOLS)}.")
    try:
        return msgspec.json.decode(arguments or "{}", type=TOOLS[name])
    except (msgspec.DecodeError, RecursionError) as error:
        raise Refusal("malformed_arguments", f"{error}."[:300]) from None
