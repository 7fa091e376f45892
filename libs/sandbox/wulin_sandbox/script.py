"""A fighter's script in its realm: loading it, calling it, and reading what it threw."""

import ctypes
import re
import struct
from collections.abc import Callable, Sequence
from functools import cache
from hashlib import blake2b
from importlib.resources import files
from typing import NamedTuple

import msgspec

from wulin_arena.actions import QUEUE_LIMIT
from wulin_sandbox import code_blocks, limits, modules
from wulin_sandbox.heap import Snapshot
from wulin_sandbox.js_runtime import Realm, Thrown
from wulin_sandbox.native import TAG_INT, Value
from wulin_sandbox.source import past_syntax_error, require_size
from wulin_schemas.conduct import Forfeit, Transcript
from wulin_schemas.problems import Refusal

# Stand-ins in an answer for ids that are no action. Their text is fetched apart.
UNKNOWN_DIRECTION, UNKNOWN_SKILL = 254, 255
CHECK_SEED = 0

_FILENAME = "fighter.js"
_PLACE = re.compile(rf"{re.escape(_FILENAME)}:(\d{{1,6}}):(\d{{1,6}})")
_CLOSED_BUNDLE = re.compile(rb"\}\)\(\);?\s*\Z")
_MOST_ARGUMENTS = 1024
_PRELUDE_LIMITS = {
    "console_lines": limits.CONSOLE_LINES,
    "console_chars": limits.CONSOLE_CHARS,
    "line_chars": limits.CONSOLE_LINE_CHARS,
    "message_chars": limits.MESSAGE_CHARS,
    "unknown_direction": UNKNOWN_DIRECTION,
    "unknown_skill": UNKNOWN_SKILL,
}
# Read now, because a worker that is locked down can open no file.
_OWN_FILES = {
    name: files("wulin_sandbox").joinpath("js", name).read_bytes()
    for name in ("math.js", "prelude.js", "module.js")
}

_Mend = Callable[[bytes, str, int | None, int | None], bytes]
"""Given a syntax error, it gives the source to try next, or raises Refusal."""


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

    def prepare(self, source: bytes, scenery_json: bytes) -> tuple[Snapshot, Value]:
        """Compile the script, unless it is the one that this realm holds. Raises Refusal."""
        if (source, scenery_json) not in self._prepared:
            self._prepared.clear()
            self.realm.restore(self._empty)
            require_size(source)
            compiled = self._compile_as_saved(source, scenery_json)
            self._prepared[source, scenery_json] = self.realm.save(), compiled
        return self._prepared[source, scenery_json]

    def load(self, source: bytes, scenery_json: bytes, random_words: Sequence[int]) -> None:
        """Run the script's top level. Raises Refusal, unless it was stopped with a verdict."""
        snapshot, compiled = self.prepare(source, scenery_json)
        self.realm.restore(snapshot)
        self._start(compiled, source, random_words)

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

    def _start(self, compiled: Value, source: bytes, random_words: Sequence[int]) -> None:
        realm = self.realm
        try:
            realm.apply(self._seed, *(Value(word, TAG_INT) for word in random_words))
            realm.release(realm.run(compiled))
        except Thrown as thrown:
            error = self.read(thrown)
            raise Refusal("load_error", error.message, line=error.line) from None
        _require_plain_function(realm.ask(self._entry_kind), source)

    def _compile_as_saved(self, source: bytes, scenery_json: bytes) -> Value:
        """A file that loads as a plain script is one, whatever else it looks like.

        Recorded matches depend on that: `typeof module` must stay "undefined" for such a file.
        """
        if code_blocks.has_fence(source) and not self._loads_as_script(source, scenery_json):
            source = code_blocks.unfenced(source)
        if not modules.may_be_module(source) or self._loads_as_script(source, scenery_json):
            return self._compile(source, scenery_json, past_syntax_error)[0]
        # Unwrapped first, so that a missing brace is reported on one of the author's lines.
        _, source = self._compile(source, scenery_json, modules.past_export)
        compiled, _ = self._compile(modules.wrapped(source), scenery_json, past_syntax_error)
        self._run_file("module.js")
        return compiled

    def _loads_as_script(self, source: bytes, scenery_json: bytes) -> bool:
        """With the dice of a submission's check, so that the answer is the same in every match."""
        try:
            compiled, _ = self._compile(source, scenery_json, past_syntax_error)
            self._start(compiled, source, random_words(CHECK_SEED, side=0))
        except Refusal:
            return False
        finally:
            self.realm.restore(self._empty)
        return True

    def _compile(self, source: bytes, scenery_json: bytes, mend: _Mend) -> tuple[Value, bytes]:
        """Each `export` costs another try, from a clean realm so that it leaves no trace."""
        realm = self.realm
        while True:
            realm.restore(self._empty)
            realm.apply(self._set_scene, realm.string(scenery_json))
            try:
                return realm.compile(source, _FILENAME), source
            except Thrown as thrown:
                source = mend(source, *self.read(thrown))

    def _run_file(self, name: str) -> Value:
        return self.realm.run(self.realm.compile(_OWN_FILES[name], name))

    def _members(self, *names: str) -> list[Value]:
        return [self.realm.member(self._prelude, name) for name in names]


def random_words(seed: int, side: int) -> tuple[int, ...]:
    """Hashed, so that Math.random tells nothing of the seed or of the other side's numbers."""
    return struct.unpack("<4i", blake2b(b"wulin random %d %d" % (seed, side)).digest()[:16])


@cache
def _integer_values(count: int) -> struct.Struct:
    """The padding is each Value's tag, and the tag of an integer is zero."""
    return struct.Struct("q8x" * count)


def _require_plain_function(kind: str, source: bytes) -> None:
    if kind == "none":
        detail = "The code defines no function onIdle(me, enemy, game)."
        if _CLOSED_BUNDLE.search(source):
            detail += " A bundle has to export it: with esbuild, pass --format=esm."
        raise Refusal("missing_on_idle", detail)
    if kind.startswith(("Async", "Generator")):
        what = "async" if kind.startswith("Async") else "a generator"
        definition = re.search(rb"function[\s*]+onIdle\b|\bonIdle\s*=", source)
        raise Refusal(
            "async_on_idle",
            f"onIdle must not be {what}: it has to queue its actions before it returns.",
            line=source.count(b"\n", 0, definition.start()) + 1 if definition else None,
        )
