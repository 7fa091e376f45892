"""The `playthrough` entity: who holds it, and how far it has come."""

from collections.abc import Sequence
from dataclasses import dataclass

import msgspec
from msgspec.structs import replace

from wulin_schemas.ids import derive_id
from wulin_schemas.playthrough import (
    Checkpoint,
    CommandPlayed,
    NoteWritten,
    PlaythroughClaimed,
    PlaythroughEvent,
    PlaythroughStarted,
    PlaythroughStopped,
)
from wulin_schemas.problems import Refusal

MAX_COMMANDS = 100_000
MAX_NOTES = 10_000
REMEMBERED_KEYS = 256


class Playthrough(msgspec.Struct, frozen=True, kw_only=True):
    start: PlaythroughStarted | None = None
    holder: str | None = None
    commands: int = 0
    stopped: bool = False
    saves: dict[int, str] = {}
    """Slot to the hash of its private content."""
    notes: int = 0
    finished: bool = False
    checkpoint: Checkpoint | None = None
    """The latest."""
    recent_keys: tuple[str, ...] = ()
    """A hash of the `Idempotency-Key` and the text of each recent command that had one."""
    recent_notes: tuple[str, ...] = ()


@dataclass(frozen=True)
class Start:
    start: PlaythroughStarted
    holder: str


@dataclass(frozen=True)
class Claim:
    holder: str


@dataclass(frozen=True)
class RecordCommand:
    played: CommandPlayed
    holder: str


@dataclass(frozen=True)
class RecordNote:
    note: NoteWritten
    holder: str
    has_key: bool = False
    """Its hash covers an `Idempotency-Key`, so a note with the same hash is a copy."""


@dataclass(frozen=True)
class Stop:
    pass


Command = Start | Claim | RecordCommand | RecordNote | Stop


def initial() -> Playthrough:
    return Playthrough()


def started(state: Playthrough) -> PlaythroughStarted:
    if state.start is None:
        raise Refusal("unknown_playthrough", "There is no such playthrough.", 404)
    return state.start


def running(state: Playthrough) -> PlaythroughStarted:
    if state.stopped:
        raise Refusal("playthrough_stopped", "This playthrough was stopped.", 409)
    return started(state)


def decide(command: Command, state: Playthrough) -> Sequence[PlaythroughEvent]:
    match command:
        case Start(start, holder):
            return [] if state.start else [start, PlaythroughClaimed(holder=holder)]
        case Stop():
            started(state)
            return [] if state.stopped else [PlaythroughStopped()]
        case Claim(holder):
            running(state)
            return [] if state.holder == holder else [PlaythroughClaimed(holder=holder)]
        case RecordCommand(played, holder):
            _check_turn(state, holder, played.number)
            if played.number > MAX_COMMANDS:
                detail = f"A playthrough holds {MAX_COMMANDS} commands at most."
                raise Refusal("playthrough_full", detail, 409)
            if _key_of(played) in state.recent_keys:
                detail = "That command was played with this key, and others have followed it."
                raise Refusal("command_superseded", detail, 409)
            return [played]
        case RecordNote(note, holder, has_key):
            _check_turn(state, holder, state.commands + 1)
            if state.notes >= MAX_NOTES:
                raise Refusal("journal_full", f"A journal holds {MAX_NOTES} notes at most.", 409)
            if has_key and note.note_hash in state.recent_notes:
                detail = "That note was written with this key, and more has followed it."
                raise Refusal("command_superseded", detail, 409)
            return [note]


def _key_of(played: CommandPlayed) -> str | None:
    return played.idempotency_hash and derive_id(played.idempotency_hash, played.command)


def _check_turn(state: Playthrough, holder: str, number: int) -> None:
    running(state)
    if holder != state.holder or number != state.commands + 1:
        detail = "Another replica took over this playthrough; send the command again."
        raise Refusal("fenced", detail, 409)
    if state.finished:
        raise Refusal("finished", "This playthrough has reached the ending.", 409)


def evolve(state: Playthrough, event: PlaythroughEvent) -> Playthrough:
    match event:
        case PlaythroughStarted():
            return replace(state, start=event)
        case PlaythroughClaimed():
            return replace(state, holder=event.holder)
        case CommandPlayed():
            saves = state.saves | {save.slot: save.content_hash for save in event.saves}
            keys = (*state.recent_keys, key) if (key := _key_of(event)) else state.recent_keys
            return replace(
                state,
                commands=event.number,
                saves=saves,
                finished=event.finished,
                checkpoint=event.checkpoint or state.checkpoint,
                recent_keys=keys[-REMEMBERED_KEYS:],
            )
        case NoteWritten():
            recent = (*state.recent_notes, event.note_hash)[-REMEMBERED_KEYS:]
            return replace(state, notes=state.notes + 1, recent_notes=recent)
        case PlaythroughStopped():
            return replace(state, stopped=True)
