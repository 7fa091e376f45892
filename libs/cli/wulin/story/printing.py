"""Letters, tool calls and progress in words."""

import textwrap
from collections.abc import Iterable, Iterator, Mapping
from datetime import datetime
from typing import Any, get_args

import msgspec

from wulin_schemas.conversation import CallCount
from wulin_schemas.player import HistoryEntry, Progress, Verdict
from wulin_story.timers import DAYS
from wulin_story.tools import tool_and_target

_VERDICTS: dict[str, type[Verdict]] = {event.__name__: event for event in get_args(Verdict)}
_NOTES = {
    "FriendshipChanged": "change_friendship {change:+}",
    "DaysPassed": "day {days} has come",
    "DuelAgreed": "duel, match {match}",
    "DuelSettled": "the duel is {outcome}",
    "StepCompleted": "step {quest}/{step} is done",
    "EndingReached": "ending {ending} is reached",
    "LetterHeld": "letter {letter} waits: {reason}",
    "LetterSetAside": "letter {letter} is set aside",
    "MemoryCondensed": "{character} notes: {summary}",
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
    extras = {
        "Counts:": ", ".join(f"{key} {number}" for key, number in progress.counts.items()),
        "Said:": ", ".join(progress.said),
        "Letters:": ", ".join(f"{who} {number}" for who, number in progress.letters.items()),
        "Days:": f"{progress.days} or more" if progress.days else "",
    }
    more = "".join(f"{label:12}{text}\n" for label, text in extras.items() if text)
    return (
        f"Friendship: {', '.join(friendship) or 'none'}\n"
        f"Items:      {', '.join(progress.items) or 'none'}\n"
        f"Switches:   {', '.join(progress.switches) or 'none'}\n"
        f"{more}Ending:     {progress.ending or 'none yet'}"
    )


def describe_timers(timers: Mapping[str, datetime]) -> str:
    return "\n".join(f"Due:        {due:%Y-%m-%d %H:%M:%S}  {name}" for name, due in timers.items())


def transcript(entries: Iterable[HistoryEntry]) -> Iterator[str]:
    for entry in entries:
        data, time = entry.data, f"{entry.time:%Y-%m-%d %H:%M:%S}"
        match entry.type:
            case "LetterReceived":
                enclosure = ", with a fighter" if data["script"] else ""
                yield f"\n{time}  letter {data['number']} to {data['character']}{enclosure}"
                yield _quoted(data["content"]["text"] or data["content"]["subject"])
            case "ReplyWritten" if not data["answers"]:
                yield f"\n{time}  {data['character']}, unasked: {data['occasion']}"
                yield _quoted(data["content"]["text"])
            case "ReplyWritten":
                yield f"{time}  {data['character']} on letter {data['answers']}: {data['occasion']}"
                yield _quoted(data["content"]["text"])
            case "AnswerRecorded" if data["tokens"]:
                calls = (f", {c['name']}({c['arguments']})" for c in data["content"]["calls"])
                yield _note(f"{data['model']}, {data['tokens']:,} tokens{''.join(calls)}")
            case "ToolRefused":
                yield _note(_call(data["tool"] or "unknown", data["target"], data["reason"]))
            case "ToolUsed":
                arguments = (f"{name}={value}" for name, value in data["arguments"].items())
                yield _note(" ".join([data["tool"], *arguments]) + _changes(data))
            case "WordsSaid":
                yield _note(f"the letter has the words '{data['words']}'{_changes(data)}")
            case "TimerFired" if data["timer"] != DAYS:
                yield _note(f"timer {data['timer']} fires{_changes(data)}")
            case "TimersChanged":
                yield from (_note(f"timer {name} is cancelled") for name in data["cancelled"])
                for name, due in data["started"].items():
                    yield _note(f"timer {name} is due at {_time(due)}")
            case "GiftGranted":
                yield _note(f"the operator grants {_gift(data['gift'])}")
            case "LetterDelayed":
                yield _note(f"letter {data['letter']} is delayed until {_time(data['until'])}")
            case name if name in _NOTES:
                yield _note(_NOTES[name].format_map(data))
            case name if name in _VERDICTS:
                tool, target = tool_and_target(msgspec.convert(data, _VERDICTS[name]))
                yield _note(_call(tool or "unknown", target, None))


def _changes(data: Mapping[str, Any]) -> str:
    return f": {', '.join(map(_change, data['changes']))}" if data["changes"] else ""


def _change(change: Mapping[str, Any]) -> str:
    match change["about"]:
        case "switch":
            return f"{'set' if change['total'] else 'clear'}_switch {change['key']}"
        case "item":
            return f"{'give' if change['total'] else 'take'}_item {change['key']}"
    return "{about} {key} {by:+} (now {total})".format_map(change)


def _gift(gift: Mapping[str, Any]) -> str:
    given = [
        *(f"item {key}" for key in gift["items"]),
        *(f"switch {key}" for key in gift["switches"]),
        *(f"friendship {key}={number}" for key, number in gift["friendship"].items()),
        *(f"count {key}={number}" for key, number in gift.get("counts", {}).items()),
        *(f"said {key}" for key in gift.get("words", ())),
    ]
    return ", ".join(given)


def _time(encoded: str) -> str:
    return f"{datetime.fromisoformat(encoded):%Y-%m-%d %H:%M:%S}"


def _call(tool: str, target: str | None, refused: str | None) -> str:
    return " ".join(filter(None, [tool, target, refused and f"REFUSED ({refused})"]))


def _note(text: str) -> str:
    return "  · " + " ".join(text.split())


def _quoted(text: str) -> str:
    """Every line is marked, so that no letter can pass for a tool call."""
    return textwrap.indent(text, "  | ", lambda _: True)
