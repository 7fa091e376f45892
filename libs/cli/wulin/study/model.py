"""A model's turn: a loop of answers and tools.

The conversation is the loop's whole state. Each answer is saved before anything is done with it,
so a study that resumes goes on from the last one and asks for none again.

A provider's failure says nothing of the contestant, so it stops the study and leaves the turn open.
The turn cannot be made up later, since every rival's next round builds on this one's results.
"""

import asyncio
import json
import re
from dataclasses import dataclass
from itertools import count, takewhile

from wulin.study.allowance import Allowance
from wulin.study.model_tools import Tools
from wulin.study.provider import TOOL_SCHEMAS, Completion, Provider, ProviderFailed
from wulin.study.records import Turn
from wulin.study.task import Task
from wulin_characters.chat import Message, says
from wulin_sandbox.starter import bot_api_reference
from wulin_schemas.problems import Refusal
from wulin_schemas.study import Ending
from wulin_workspace.folder import Folder

MOST_CALLS_AN_ANSWER = 8
FIRST_PAUSE_S = 2.0
_LONGEST_PAUSE_S = 60
_TRIES = 3
# A shorter wait at the end of a turn is an ordinary limit of rate.
_OUTAGE_S = 60
# Fewer than most tokenizers take, so that an estimate errs toward the budget.
_BYTES_PER_TOKEN = 3
_SHORTEST_ANSWER_TOKENS = 100

_CODE_BLOCK = re.compile(r"^ *```[^`\n]*\n(.*?)^ *```", re.MULTILINE | re.DOTALL)
_HOW_TO = (
    "Use your tools, and when you have finished, answer with no tool call. If you cannot call"
    " tools, answer with the whole script in one ```js block, and that is submitted."
)
_NUDGE = f"You have submitted nothing in this round. {_HOW_TO}"


@dataclass(frozen=True)
class Model:
    provider: Provider
    keep_going: bool = False
    """A provider's failure ends only the turn, unless it refuses the key."""

    async def take_turn(self, task: Task, turn: Turn, allowance: Allowance, folder: Folder) -> None:
        if turn.record.ending:
            return None
        if not turn.record.spent.model_calls:
            turn.record.messages = _opening(task, turn)
            turn.record.spent.tokens = 0
        conversation = _Conversation(self.provider, task, turn, Tools(turn, allowance, folder))
        try:
            with turn.timed():
                turn.end(await conversation.run_in_time(), conversation.last_words)
        except ProviderFailed as error:
            fault = error.failure.fault
            # A conversation that is too long, or is filtered, would fail again in the same way.
            if fault == "letter" or (self.keep_going and fault != "account"):
                return turn.end("provider_failed", str(error))
            turn.record.spent.seconds = conversation.asked_at_s
            turn.save()
            raise _stop(task.contestant.name, error) from None


def _stop(name: str, error: ProviderFailed) -> Refusal:
    if error.failure.fault == "account":
        detail = f"{name}'s provider refuses the key or the model: {error}"
        return Refusal("model_refused", f"{detail}\nMend that, and run again.")
    return Refusal(
        "provider_failed",
        f"{name}'s provider failed: {error}\nNothing is lost: once it works, the same command goes"
        f" on from here. With --keep-going, {name} loses the rest of this turn instead.",
    )


class _Conversation:
    def __init__(self, provider: Provider, task: Task, turn: Turn, tools: Tools) -> None:
        self.asked_at_s = turn.seconds
        """The turn's seconds when it first made its latest call."""
        self._failed: ProviderFailed | None = None
        """Set while a call waits to be made again."""
        self._provider = provider
        self._task = task
        self._turn = turn
        self._tools = tools
        self._messages = turn.record.messages
        self._spent = turn.record.spent

    @property
    def last_words(self) -> str:
        return str(self._failed or "")

    async def run_in_time(self) -> Ending:
        budget_s = self._task.study.budget.seconds
        try:
            async with asyncio.timeout(budget_s - self._turn.seconds):
                return await self._run()
        except TimeoutError:
            if self._failed and budget_s - self.asked_at_s >= min(_OUTAGE_S, budget_s / 2):
                raise self._failed from None
            return "out_of_time"

    async def _run(self) -> Ending:
        budget = self._task.study.budget
        while await self._respond():
            if self._spent.model_calls >= budget.model_calls:
                return "out_of_calls"
            prompt_tokens = _tokens_in([self._messages, TOOL_SCHEMAS])
            room = budget.tokens - (self._spent.tokens or 0) - prompt_tokens
            if room < _SHORTEST_ANSWER_TOKENS:
                return "out_of_tokens"
            completion = await self._ask(min(room, self._task.contestant.max_tokens))
            self._failed = None
            self._keep(completion, prompt_tokens)
        return "finished"

    async def _respond(self) -> bool:
        """Does whatever the last answer still asks for. Says whether the model is to go on."""
        results = len(list(takewhile(lambda m: m["role"] == "tool", reversed(self._messages))))
        answer = self._messages[-1 - results]
        if answer["role"] != "assistant":
            return True
        if calls := answer.get("tool_calls"):
            for call in calls[results:]:
                name, arguments = call["function"]["name"], call["function"]["arguments"]
                result = await self._tools.call(name, arguments, call["id"])
                self._say({"role": "tool", "tool_call_id": call["id"], "content": result})
            return True
        return await self._respond_to_text(answer["content"])

    async def _respond_to_text(self, text: str) -> bool:
        """Once a model has submitted by its tool, code in its last words is only a quotation."""
        record, key = self._turn.record, f"text {len(self._messages)}"
        if record.submissions:
            return False
        if scripts := [block for block in _CODE_BLOCK.findall(text) if "onIdle" in block]:
            reply = await self._tools.call("submit", json.dumps({"code": scripts[-1]}), key)
            if record.submissions:
                return False
        elif (reply := _NUDGE) in [message["content"] for message in self._messages]:
            return False
        self._say(says("user", reply))
        return True

    async def _ask(self, max_tokens: int) -> Completion:
        """If a provider asks us to wait, we do, for as long as the turn has time."""
        self.asked_at_s = self._turn.seconds
        for attempt in count(1):
            # Saved first, so that the report shows a call which a kill has cut off.
            self._spent.unanswered_calls += 1
            self._turn.save()
            try:
                wait_s = self._task.study.budget.seconds
                return await self._provider.complete(_sendable(self._messages), max_tokens, wait_s)
            except ProviderFailed as error:
                failure, self._failed = error.failure, error
                self._spent.unanswered_calls -= failure.fault != "server"
                if failure.fault != "later" and (failure.fault != "server" or attempt >= _TRIES):
                    raise
            pause_s = min(FIRST_PAUSE_S * attempt**2, _LONGEST_PAUSE_S)
            await asyncio.sleep(max(failure.retry_after_s, pause_s))
        raise AssertionError

    def _keep(self, completion: Completion, prompt_tokens: int) -> None:
        utterance, spent = completion.utterance, self._spent
        calls = [
            {
                # Some providers take only ids of exactly nine letters and digits.
                "id": f"call{spent.model_calls:04}{index}",
                "type": "function",
                "function": {"name": call.name, "arguments": call.arguments},
                **call.reasoning,
            }
            for index, call in enumerate(utterance.calls[:MOST_CALLS_AN_ANSWER])
        ]
        message = says("assistant", utterance.text or ("" if calls else "(nothing)"))
        if calls:
            message |= {"content": utterance.text or None, "tool_calls": calls}
            message |= utterance.reasoning
        spent.unanswered_calls -= 1
        spent.model_calls += 1
        # A server that reports no usage must not be free of the budget.
        tokens = completion.tokens or prompt_tokens + _tokens_in(message)
        spent.tokens = (spent.tokens or 0) + tokens
        if completion.usd is not None:
            spent.usd = (spent.usd or 0) + completion.usd
        self._say(message)

    def _say(self, message: Message) -> None:
        self._messages.append(message)
        self._turn.save()


def _opening(task: Task, turn: Turn) -> list[Message]:
    system = f"You write a fighter for Wulin, a duelling game on a grid.\n\n{bot_api_reference()}"
    parts = (
        task.last_results and f"# Your last round\n\n{task.last_results}",
        turn.record.notes and f"# Your notes\n\n{turn.record.notes}",
        f"# Your present version\n\n```js\n{turn.record.code.strip()}\n```",
        task.text(),
        _HOW_TO,
    )
    return [says("system", system), says("user", "\n\n".join(filter(None, parts)))]


def _sendable(messages: list[Message]) -> list[Message]:
    """A copy. Providers refuse a conversation that repeats their own malformed call."""
    copy: list[Message] = json.loads(json.dumps(messages))
    for call in (call for message in copy for call in message.get("tool_calls", ())):
        function = call["function"]
        if not re.fullmatch(r"[\w-]{1,64}", function["name"], re.ASCII):
            function["name"] = "unknown"
        if not _is_json_object(function["arguments"]):
            function["arguments"] = "{}"
    return copy


def _is_json_object(text: str) -> bool:
    try:
        return isinstance(json.loads(text), dict)
    except (ValueError, RecursionError):
        return False


def _tokens_in(value: object) -> int:
    return len(json.dumps(value, ensure_ascii=False).encode()) // _BYTES_PER_TOKEN
