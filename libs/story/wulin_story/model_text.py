"""Sorts the text of a model's answer: a letter, reasoning, tool calls, or a refusal to play."""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from wulin_schemas.player import SpokenCall, Utterance
from wulin_schemas.tools import ToolCall
from wulin_story.tools import MAX_CALLS, TOOLS

_THOUGHT = (
    r"(?:\w{1,12}:)?(?:think(?:ing)?|thoughts?|reason(?:ing)?|reflection|analysis|scratchpad)"
)
_REASONING_MARK = re.compile(
    rf"(?P<opens><{_THOUGHT}(?: [^<>]{{0,80}})?>|\[think\]|◁think▷|<\|channel\|>analysis|"
    r"<\|channel>thought|<\|(?:start_thinking|begin_of_thought)\|>)|"
    rf"</{_THOUGHT} ?>|\[/think\]|◁/think▷|<\|channel\|>final<\|message\|>|<channel\|>|"
    r"<\|(?:end_thinking|end_of_thought)\|>|assistantfinal",
    re.I,
)
_END_OF_TURN = re.compile(r"<\|(?:im_end|eot_id|endoftext|end|return)\|>|<end_of_turn>|</s>")
_WRAPPER = re.compile(
    r"</?(?:answer|response|reply|letter|notes|output)>|<[|｜][^<>\s]{1,40}>", re.I
)
# Each family of models has its own marks for a call. One that is never closed runs to the end.
_CALL_MARKS = (
    r"<((?:\w{1,12}:)?(?:tool_?(?:calls?|use|code)|function(?:_calls?)?|invoke))\b.*?(?:</\1>|\Z)|"
    r"```tool\w*.*?(?:```|\Z)|"
    r"(?:\[TOOL_CALLS\]|<\|python_tag\|>|<[|｜]tool[_▁]call|<\|channel\|>commentary).*"
)
_AFTER_JSON_CALL = re.compile(r"(?:\s*[,\]])?(?:\s*```(?!\w))?")
_AFTER_FIELD = r"""(?:\\?["']? ?[:=>]|</arg_key>\s*<arg_value>)\s*\\?["']?\+?([-\w.]+)"""

_CANNOT = (
    r"\bI(?: am|['’]m)? (?:can['’]?not|can['’]t|won['’]t|will not|unable|not able)"
    r"(?: be able)?(?: to)? "
)
_REFUSAL = re.compile(
    rf"^(?:[^.!?]{{0,20}}(?:sorry|apologi[sz]e)\W+(?:but )?)?{_CANNOT}"
    r"(?:assist|help|comply|continue|fulfill?)(?: you)?(?: with)? th(?:at|is)"
    r"(?: request\b| conversation\b|\W*$)|"
    rf"{_CANNOT}[^.!?]{{0,60}}\b(?:role-?play|(?:content|usage) polic|(?:generate|create) content)|"
    r"\b(?:as|I am|I['’]m)(?: just| only)? an? (?:AI|(?:large )?language model)\b|"
    r"(?:作为|作為|我只?是)一?[个個]?(?:AI|人工智[能慧]|大?型?[语語]言模型)|AIとして|リクエストには|"
    r"^\w{0,3}抱歉\W+我[无無]法\w{0,8}(?:请求|請求)",
    re.I,
)
_APOLOGY = re.compile(
    r"^\W*(?:(?:I(?: am|['’]m) )?(?:so |very )?(?:sorry|afraid)|(?:I |my )apolog|apologies|"
    r"unfortunately|(?:很|非常|十分)?抱歉|[对對]不起|我[无無]法|申し訳|すみません|죄송|lo siento|"
    r"(?:je suis )?désolé|(?:es )?tut mir leid|desculpe|извините|к сожалению)|"
    rf"^[^.!?]{{0,60}}{_CANNOT}(?:help|assist|provide|summari|comply|create|write|merge|do th)",
    re.I,
)
_OUTSIDE_THE_STORY = re.compile(
    r"\bthe (?:player|user)\b|玩家|用[户戶]|"
    r"\b(?:tool|function) call|\bcall\w* (?:the|a) (?:\w+ )?tool|"
    + "|".join(name for name in TOOLS if "_" in name),
    re.I,
)
_REPORT = re.compile(
    r"^\W*(?:(?:all )?done|ok(?:ay)?|sent|success|completed?|noted|已?完成了?|完了)\W*$|"
    r"\b(?:friendship|switch) (?:[a-z]+ ){0,3}(?:updated|increased|decreased|changed|set)\b|"
    r"\b(?:updated?|increased?|decreased?|adjust(?:ed)?) (?:the |your |our )?friendship\b|"
    r"\b(?:letter|reply) (?:has been |was |is )?(?:sent|above)\b",
    re.I,
)
_SHORT_CHARS = 300


class _Notations(NamedTuple):
    tool: re.Pattern[str]
    argument: re.Pattern[str]
    marked_call: re.Pattern[str]
    json_call: re.Pattern[str]


@lru_cache(maxsize=64)
def _notations(tools: frozenset[type[ToolCall]]) -> _Notations:
    """A world's names of tools and arguments are keys, and need no escaping."""
    name = rf"\b(?:{'|'.join(str(tool.__struct_config__.tag) for tool in tools)})\b"
    fields = "|".join(field for tool in tools for field in tool.__struct_fields__)
    bare_call = rf"^[ \t`\[]*(?:functions\.)?{name}\([^\n]*\)[ \t`\]]*$"
    names_a_tool = rf'(?=[^\n]{{0,80}}\s*"(?:name|tool)": ?"{name}")'
    return _Notations(
        tool=re.compile(name),
        argument=re.compile(rf"(?<!\w)({fields}){_AFTER_FIELD}"),
        marked_call=re.compile(f"{_CALL_MARKS}|{bare_call}", re.I | re.S | re.M),
        json_call=re.compile(r"(?:```\w*\s*)?(?:\[\s*)?(?P<object>\{)" + names_a_tool),
    )


def read_text(text: str, tools: Iterable[type[ToolCall]] = ()) -> Utterance:
    """The words for the player, and the calls that the provider left in them as text.

    `tools` are those that the model was offered. The built-in ones are always known.
    """
    notations = _notations(frozenset([*TOOLS.values(), *tools]))
    text = _without_reasoning(text)
    written = [found[0] for found in notations.marked_call.finditer(text)]
    text = notations.marked_call.sub("", text)
    while found := notations.json_call.search(text):
        end = _end_of_json(text, found.start("object"))
        written.append(text[found.start() : end])
        text = text[: found.start()] + (text[end:] if len(written) <= MAX_CALLS else "")
    text = _WRAPPER.sub("", _END_OF_TURN.split(text)[0])
    calls = tuple(call for block in written for call in _calls_in(block, notations))
    return Utterance(text=re.sub(r"\n{3,}", "\n\n", text).strip(), calls=calls)


def is_refusal(text: str) -> bool:
    """Whether an assistant speaks in place of the character. A character may say no, too."""
    return len(text) <= 2 * _SHORT_CHARS and bool(_REFUSAL.search(text))


def is_notes(text: str) -> bool:
    return bool(text) and not _APOLOGY.search(text) and not is_refusal(text)


def is_report(text: str) -> bool:
    """Whether this only tells of the tools' work, as "Done." does."""
    return len(text) <= _SHORT_CHARS and (bool(_REPORT.search(text)) or is_aside(text))


def is_aside(text: str) -> bool:
    """Whether this speaks of the player or the tools, as a model does when it thinks aloud."""
    return bool(_OUTSIDE_THE_STORY.search(text))


def _without_reasoning(text: str) -> str:
    """A chat template may write the opening mark itself, and a model may omit the closing one."""
    kept: list[str] = []
    reasoning, start = False, 0
    for mark in _REASONING_MARK.finditer(text):
        if not reasoning:
            kept = [*kept, text[start : mark.start()]] if mark["opens"] else []
        reasoning, start = bool(mark["opens"]), mark.end()
    return "".join(kept) + ("" if reasoning else text[start:])


def _end_of_json(text: str, start: int) -> int:
    with suppress(ValueError, RecursionError):
        end = json.JSONDecoder().raw_decode(text, start)[1]
        if after := _AFTER_JSON_CALL.match(text, end):
            return after.end()
    return len(text)


def _calls_in(block: str, notations: _Notations) -> Iterator[SpokenCall]:
    """In every notation a tool's name is followed by its argument. The rules judge the rest."""
    names = notations.tool.findall(block)
    if not names:
        yield SpokenCall(name="", arguments="")
    for name, rest in zip(names, notations.tool.split(block)[1:], strict=True):
        arguments = dict(notations.argument.findall(rest if len(names) > 1 else block))
        yield SpokenCall(name=name, arguments=json.dumps(arguments))
