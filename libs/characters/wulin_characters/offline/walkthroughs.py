"""Plays a walkthrough in scripted mode, and checks what it expects."""

import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from wulin_characters.offline.leaks import LeakWatch
from wulin_characters.offline.prompts import all_but_the_letter
from wulin_characters.offline.session import Outcome, Session
from wulin_schemas.player import Progress, ReplyWritten
from wulin_schemas.problems import Refusal
from wulin_schemas.world import World
from wulin_story.progress import holds
from wulin_story.source.walkthrough import NONE, Secret, Step, Walkthrough


@dataclass(frozen=True)
class Walked:
    """It ends at the first step that has `faults`, since the later ones build on it."""

    steps: int
    outcome: Outcome
    progress: Progress
    faults: list[str]


async def run_walkthrough(
    walkthrough: Walkthrough, world: World, secrets: Sequence[Secret]
) -> Walked:
    session, watch = Session(world), LeakWatch(secrets)
    walked = Walked(0, Outcome(), Progress(), [])
    at_the_start = watch.leaks_after(Outcome(), session)
    for number, step in enumerate(walkthrough.steps, 1):
        try:
            outcome = await session.do(step.action)
        except Refusal as refusal:
            return Walked(number, Outcome(), session.state.progress, [str(refusal)])
        faults = [
            *_state_faults(step, world, session.state.progress),
            *_event_faults(step, outcome),
            *_phrase_faults(step, outcome),
            *map(str, at_the_start + watch.leaks_after(outcome, session)),
        ]
        walked = Walked(number, outcome, session.state.progress, faults)
        if faults:
            break
    return walked


def _state_faults(step: Step, world: World, progress: Progress) -> Iterator[str]:
    for text, condition in step.expect.items():
        if not holds(condition, world, progress):
            yield f"'{text}' does not hold"
    if step.ending is not None and step.ending != (progress.ending or ""):
        yield f"the ending is {progress.ending or NONE}, not {step.ending or NONE}"


def _event_faults(step: Step, outcome: Outcome) -> Iterator[str]:
    events = [each.event for each in outcome.happenings]
    senders = [event.character for event in events if isinstance(event, ReplyWritten)]
    if step.replies_from is not None and senders != step.replies_from:
        yield f"the replies are from {_listed(senders)}, not from {_listed(step.replies_from)}"
    if outcome.refusals != step.refused:
        yield f"the refusals are {_listed(outcome.refusals)}, not {_listed(step.refused)}"


def _phrase_faults(step: Step, outcome: Outcome) -> Iterator[str]:
    replies = [f"{reply.text}\n{reply.status}" for reply in outcome.replies]
    for name, phrases in step.phrases.items():
        of_prompts, is_wanted = name.endswith("told"), not name.startswith("never")
        texts = map(all_but_the_letter, outcome.scenes) if of_prompts else replies
        text = _fold("\n".join(texts))
        for phrase in phrases:
            if (_fold(phrase) in text) != is_wanted:
                what = "prompt" if of_prompts else "reply"
                yield f"{'no' if is_wanted else 'a'} {what} has '{phrase}'"


def _listed(keys: Sequence[str]) -> str:
    return ", ".join(keys) or NONE


def _fold(text: str) -> str:
    """A line may break anywhere, and in Chinese or Japanese no space stands for the break."""
    return "".join(unicodedata.normalize("NFKC", text).casefold().split())
