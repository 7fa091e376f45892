"""A player on any litellm model. Importing this module takes seconds.

The model is shown its latest turns only. When older ones are dropped, the game's journal takes
their place, so a prompt has a fixed limit however long the game goes on.
"""

import asyncio
import re
from itertools import count

from wulin.pal.options import ANSWER_TOKENS
from wulin_characters.provider import litellm
from wulin_paladin.playable import Playable
from wulin_schemas.paladin import Reply
from wulin_schemas.playthrough import MAX_LINE_CHARS
from wulin_schemas.problems import Refusal
from wulin_text.paladin import reply_lines

MAX_TURNS_CHARS = 12_000
MAX_REPLY_CHARS = 3_000
RETRY_PAUSES_S = (2.0, 10.0, 30.0)
_TIMEOUT_S = 300
_PASSING_STATUSES = (408, 429, *range(500, 600))
_DECORATION = re.compile(r"^[`*>\s]*(?:command:)?[`*\s]*|[`*\s]*$", re.IGNORECASE)
RULES = """\
You are playing a Chinese role-playing game, and want to reach its ending in few commands.
Talk to people, search, follow the story, solve puzzles and win battles. Save now and then.
Each message is the game's answer. Think in a sentence if you like, and then put exactly one
command alone on the last line. To give up, write: done

You will forget all but your latest turns. The journal forgets nothing: write plans and clues in
it with `note TEXT`, and search all that was ever said with `journal WORDS`.

Commands:
{commands}

The journal, as it was before the turns below:
{journal}"""
CUT_SHORT = "Your answer was cut off at {tokens} tokens, so nothing was done. Be briefer.\n"

Message = dict[str, str]


async def play(
    game: Playable, model: str, budget: int | None = None, answer_tokens: int = ANSWER_TOKENS
) -> None:
    """`budget` is the most times that the model is asked, and `answer_tokens` limits each."""
    commands = "\n".join((await game.do("help")).help or ())

    async def rules() -> Message:
        journal = _text(await game.do("journal"))
        return {"role": "system", "content": RULES.format(commands=commands, journal=journal)}

    # It changes only when turns are dropped, so that a provider can cache the prompt.
    system, reply = await rules(), await game.do("look")
    turns: list[Message] = []
    warning = ""
    for _ in count() if budget is None else range(budget):
        if reply.observation and reply.observation.mode == "finished":
            return
        turns.append({"role": "user", "content": warning + _text(reply)})
        if _size(turns) > MAX_TURNS_CHARS:
            while _size(turns) > MAX_TURNS_CHARS // 2:
                del turns[:2]
            system = await rules()
        answer = await _answer(model, [system, *turns], answer_tokens)
        warning = CUT_SHORT.format(tokens=answer_tokens) if answer is None else ""
        command = last_line(answer or "")
        if command.lower() == "done":
            return
        turns.append({"role": "assistant", "content": command})
        reply = await game.do(command)


def last_line(answer: str) -> str:
    lines = (_DECORATION.sub("", line[:MAX_LINE_CHARS]) for line in reversed(answer.splitlines()))
    return next(filter(None, lines), "look")


def _text(reply: Reply) -> str:
    """The middle of a long reply is left out: its end has the observation."""
    text, half = "\n".join(reply_lines(reply)) or reply.reason, MAX_REPLY_CHARS // 2 - 2
    return text if len(text) <= MAX_REPLY_CHARS else f"{text[:half]}\n…\n{text[-half:]}"


def _size(turns: list[Message]) -> int:
    return sum(len(turn["content"]) for turn in turns)


async def _answer(model: str, messages: list[Message], max_tokens: int) -> str | None:
    """None if it was cut off: `interact 1` may be the start of `interact 12`."""
    # litellm's own retries cover only some providers.
    pauses_s = list(RETRY_PAUSES_S)
    while True:
        try:
            answer = await litellm.acompletion(
                model, messages, max_tokens=max_tokens, timeout=_TIMEOUT_S, max_retries=0
            )
            choice = answer.choices[0]
            return None if choice.finish_reason == "length" else str(choice.message.content or "")
        except Exception as error:
            if not (pauses_s and getattr(error, "status_code", None) in _PASSING_STATUSES):
                detail = f"{model} failed with {type(error).__name__}: {error}"
                raise Refusal("model_failed", detail[:300], 502) from None
        await asyncio.sleep(pauses_s.pop(0))
