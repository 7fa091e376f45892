"""A fighter's script in its realm: loading it, calling it, and reading what it threw."""

import ctypes
import re
import struct
from collections.abc import Callable, Sequence
from functools import cache
from importlib.resources import files
from typing import NamedTuple

import msgspec

from wulin_arena.actions import QUEUE_LIMIT
from wulin_sandbox import limits
from wulin_sandbox.heap import Snapshot
from wulin_sandbox.native import TAG_INT, Value
from wulin_sandbox.realm import Realm, Thrown
from wulin_sandbox.source import past_syntax_error, require_size
from wulin_schemas.conduct import Forfeit, Transcript
from wulin_schemas.problems import Refusal

# Stand-ins in an answer for ids that are no action. Their text is fetched apart.
UNKNOWN_DIRECTION, UNKNOWN_SKILL = 254, 255

_FILENAME = "fighter.js"
_PLACE = re.compile(rf"{re.escape(_FILENAME)}:(\d{{1,6}}):(\d{{1,6}})")
_MOST_ARGUMENTS = 1024
_PRELUDE_LIMITS = {
    "console_lines": limits.CONSOLE_LINES,
    "console_chars": limits.CONSOLE_CHARS,
    "line_chars": limits.CONSOLE_LINE_CHARS,
    "message_chars": limits.MESSAGE_CHARS,
    "unknown_direction": UNKNOWN_DIRECTION,
    "unknown_skill": UNKNOWN_SKILL,
}


class Error(NamedTuple):
    message: str
    line: int | None
    column: int | None


class Script:
    """One side's realm. It holds one script at a time, and starts it afresh for each match."""

    def __init__(self, on_verdict: Callable[[Forfeit], None]) -> None:
        realm = self.realm = Realm(on_verdict)
        # The count, then one action more than the queue takes, so that the rules see it overflow.
        self._answer = ctypes.create_string_buffer(1 + QUEUE_LIMIT + 1)
        self._arguments = (Value * _MOST_ARGUMENTS)()
        self._run_file("math.js")
        self._prelude = realm.apply(
            self._run_file("prelude.js"),
            realm.buffer_over(self._answer),
            realm.string(msgspec.json.encode(_PRELUDE_LIMITS)),
        )
        self._turn, self._seed, self._set_scene = self._members("turn", "seed", "setScene")
        self._message, self._stack = self._members("message", "stack")
        self._entry_kind, self._unknown_id = self._members("entryKind", "unknownId")
        (self._transcript,) = self._members("transcript")
        realm.hold_spare_pages()
        self._empty = realm.save()
        self._prepared: dict[tuple[bytes, bytes], tuple[Snapshot, Value]] = {}

    def load(self, source: bytes, scenery_json: bytes, random_words: Sequence[int]) -> None:
        """Run the script's top level. Raises Refusal, unless it was stopped with a verdict."""
        snapshot, compiled = self._prepared.get((source, scenery_json)) or self._prepare(
            source, scenery_json
        )
        realm = self.realm
        realm.restore(snapshot)
        try:
            realm.apply(self._seed, *(Value(word, TAG_INT) for word in random_words))
            realm.release(realm.run(compiled))
        except Thrown as thrown:
            error = self.read(thrown)
            raise Refusal("load_error", error.message, line=error.line) from None
        _require_plain_function(realm.ask(self._entry_kind), source)

    def turn(self, view: Sequence[int]) -> None:
        count = len(view)
        _integer_values(count).pack_into(self._arguments, 0, *view)
        self.realm.call(self._turn, count, self._arguments)

    def answer(self) -> bytes:
        answer = self._answer.raw
        return answer[1 : 1 + answer[0]]

    def unknown_id(self, place: int) -> str:
        return self.realm.ask(self._unknown_id, Value(place, TAG_INT))

    def read(self, thrown: Thrown) -> Error:
        """This can run the fighter's getters, so it counts as the fighter's time."""
        place = _PLACE.search(self.realm.ask(self._stack, thrown.value))
        message = self.realm.ask(self._message, thrown.value)[: limits.MESSAGE_CHARS]
        self.realm.release(thrown.value)
        line, column = (int(place[1]), int(place[2])) if place else (None, None)
        return Error(message or "An error with no message.", line, column)

    def transcript(self) -> Transcript:
        # A stopped realm interrupts one call in a few thousand, but never two in a row.
        text = self.realm.ask(self._transcript) or self.realm.ask(self._transcript)
        try:
            return msgspec.json.decode(text, type=Transcript)
        except msgspec.DecodeError:
            return Transcript(console_cut=True)

    def _prepare(self, source: bytes, scenery_json: bytes) -> tuple[Snapshot, Value]:
        self._prepared.clear()
        self.realm.restore(self._empty)
        require_size(source)
        compiled = self._compile(source, scenery_json)
        prepared = self._prepared[source, scenery_json] = self.realm.save(), compiled
        return prepared

    def _compile(self, source: bytes, scenery_json: bytes) -> Value:
        """Each `export` costs another try, from a clean realm so that it leaves no trace."""
        realm = self.realm
        while True:
            realm.apply(self._set_scene, realm.string(scenery_json))
            try:
                return realm.compile(source, _FILENAME)
            except Thrown as thrown:
                source = past_syntax_error(source, *self.read(thrown))
            realm.restore(self._empty)

    def _run_file(self, name: str) -> Value:
        source = files("wulin_sandbox").joinpath("js", name).read_bytes()
        return self.realm.run(self.realm.compile(source, name))

    def _members(self, *names: str) -> list[Value]:
        return [self.realm.member(self._prelude, name) for name in names]


@cache
def _integer_values(count: int) -> struct.Struct:
    """The padding is each Value's tag, and the tag of an integer is zero."""
    return struct.Struct("q8x" * count)


def _require_plain_function(kind: str, source: bytes) -> None:
    if kind == "none":
        raise Refusal("missing_on_idle", "The code defines no function onIdle(me, enemy, game).")
    if kind.startswith(("Async", "Generator")):
        what = "async" if kind.startswith("Async") else "a generator"
        definition = re.search(rb"function[\s*]+onIdle\b|\bonIdle\s*=", source)
        raise Refusal(
            "async_on_idle",
            f"onIdle must not be {what}: it has to queue its actions before it returns.",
            line=source.count(b"\n", 0, definition.start()) + 1 if definition else None,
        )
