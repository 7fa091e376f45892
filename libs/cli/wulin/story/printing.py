"""Letters, tool calls and progress in words."""

import textwrap
from collections.abc import Iterable, Iterator

from wulin_schemas.conversation import CallCount
from wulin_schemas.player import HistoryEntry, Progress

_NOTES = {
    "FriendshipChanged": "change_friendship {change:+}",
    "SwitchSet": "set_switch {switch}",
    "ItemGiven": "give_item {item}",
    "ItemTaken": "take_item {item}",
    "DuelAgreed": "duel, match {match}",
    "DuelSettled": "the duel is {outcome}",
    "StepCompleted": "step {quest}/{step} is done",
    "EndingReached": "ending {ending} is reached",
    "LetterHeld": "letter {letter} waits: {reason}",
    "LetterSetAside": "letter {letter} is set aside",
    "MemoryCondensed": "{character} notes: {summary}",
    "GiftGranted": "the operator grants {gift}",
    "ProgressReset": "the operator resets the story",
    "PlayerBlocked": "the operator blocks the player",
    "PlayerUnblocked": "the operator lifts the block",
    "MailStopped": "mail to the player is stopped: {reason}",
    "MailResumed": "mail to the player goes again",
    "PostmasterMailReceived": "mail to {content[to]}@: {content[subject]}",
    "ResendRequested": "the operator has it sent again",
    "SendingDeferred": "the relay does not take it yet",
    "SendingFailed": "it could not be mailed: {reason}",
    "LetterWithheld": "it is not mailed: {reason}",
}


def describe_calls(calls: Iterable[CallCount]) -> str:
    return "\n".join(
        f"{call.count}× {call.character}: {_call(call.tool, call.target, call.refused)}"
        for call in calls
    )


def describe_progress(progress: Progress) -> str:
    friendship = (f"{who} {value}" for who, value in progress.friendship.items())
    return (
        f"Friendship: {', '.join(friendship) or 'none'}\n"
        f"Items:      {', '.join(progress.items) or 'none'}\n"
        f"Switches:   {', '.join(progress.switches) or 'none'}\n"
        f"Ending:     {progress.ending or 'none yet'}"
    )


def transcript(entries: Iterable[HistoryEntry]) -> Iterator[str]:
    for entry in entries:
        data, time = entry.data, f"{entry.time:%Y-%m-%d %H:%M:%S}"
        match entry.type:
            case "LetterReceived":
                enclosure = ", with a fighter" if data["script"] else ""
                yield f"\n{time}  letter {data['number']} to {data['character']}{enclosure}"
                yield _quoted(data["content"]["text"] or data["content"]["subject"])
            case "ReplyWritten":
                yield f"{time}  {data['character']} on letter {data['answers']}: {data['occasion']}"
                yield _quoted(data["content"]["text"])
            case "AnswerRecorded" if data["tokens"]:
                calls = (f", {c['name']}({c['arguments']})" for c in data["content"]["calls"])
                yield _note(f"{data['model']}, {data['tokens']:,} tokens{''.join(calls)}")
            case "ToolRefused":
                yield _note(_call(data["tool"] or "unknown", data["target"], data["reason"]))
            case name if name in _NOTES:
                yield _note(_NOTES[name].format_map(data))


def _call(tool: str, target: str | None, refused: str | None) -> str:
    return " ".join(filter(None, [tool, target, refused and f"REFUSED ({refused})"]))


def _note(text: str) -> str:
    return "  · " + " ".join(text.split())


def _quoted(text: str) -> str:
    """Every line is marked, so that no letter can pass for a tool call."""
    return textwrap.indent(text, "  | ", lambda _: True)
