"""A fighter's script in its runtime: loading it, calling it, and reading what it threw."""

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
from wulin_sandbox.js_runtime import JsRuntime, Thrown
from wulin_sandbox.native import TAG_INT, Value
from wulin_sandbox.source import past_syntax_error, require_size
from wulin_schemas.conduct import Forfeit, Transcript
from wulin_schemas.problems import Refusal

# Stand-ins in an answer for ids that are no action. Their text is fetched apart.
UNKNOWN_DIRECTION, UNKNOWN_SKILL = 254, 255
CHECK_SEED = 0
# How much memory a runtime spends on scripts that it has compiled, in case they play again.
PREPARED_BYTES = 8 * 1024 * 1024

_FILENAME = "fighter.js"
_PLACE = re.compile(rf"{re.escape(_FILENAME)}:(\d{{1,6}}):(\d{{1,6}})")
_CLOSED_BUNDLE = re.compile(rb"\}\)\(\);?\s*\Z")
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

_Fix = Callable[[bytes, str, int | None, int | None], bytes]
"""Given a syntax error, it gives the source to try next, or raises Refusal."""


class Error(NamedTuple):
    message: str
    line: int | None
    column: int | None


class Script:
    """One side's runtime. It runs one script at a time, and starts it afresh for each match."""

    def __init__(self, on_verdict: Callable[[Forfeit], None]) -> None:
        runtime = self.runtime = JsRuntime(on_verdict)
        # The count, then one action more than the queue takes, so that the rules see it overflow.
        self._answer = ctypes.create_string_buffer(1 + QUEUE_LIMIT + 1)
        self._run_file("math.js")
        self._prelude = runtime.apply(
            self._run_file("prelude.js"),
            runtime.buffer_over(self._answer),
            runtime.string(msgspec.json.encode(_PRELUDE_LIMITS)),
        )
        self._turn, self._seed, self._set_scene = self._members("turn", "seed", "setScene")
        self._message, self._stack = self._members("message", "stack")
        self._entry_kind, self._unknown_id = self._members("entryKind", "unknownId")
        (self._transcript,) = self._members("transcript")
        runtime.hold_spare_pages()
        self._empty = runtime.save()
        # One for each map and pair of sects, so there are few.
        self._scenes: dict[bytes, Snapshot] = {}
        # The one that was used longest ago comes first.
        self._prepared: dict[tuple[bytes, bytes], tuple[Snapshot, Value]] = {}

    def prepare(self, source: bytes, info_json: bytes) -> tuple[Snapshot, Value]:
        """Compile the script, unless this runtime has done so lately. Raises Refusal."""
        prepared = self._prepared.pop((source, info_json), None)
        if prepared is None:
            scene = self._scene(info_json)
            self.runtime.restore(scene)
            require_size(source)
            compiled = self._compile_as_saved(source, scene)
            prepared = self.runtime.save(), compiled
            self._make_room(len(source) + prepared[0].own_bytes)
        self._prepared[source, info_json] = prepared
        return prepared

    def load(self, source: bytes, info_json: bytes, random_words: Sequence[int]) -> None:
        """Run the script's top level. Raises Refusal, unless it was stopped with a verdict."""
        snapshot, compiled = self.prepare(source, info_json)
        self.runtime.restore(snapshot)
        self._start(compiled, source, random_words)

    def turn(self, view: Sequence[int]) -> None:
        count = len(view)
        self.runtime.call(self._turn, count, _integer_values(count).pack(*view))

    def answer(self) -> bytes:
        answer = self._answer.raw
        return answer[1 : 1 + answer[0]]

    def unknown_id(self, place: int) -> str:
        return self.runtime.ask(self._unknown_id, Value(place, TAG_INT))

    def read(self, thrown: Thrown) -> Error:
        """This can run the fighter's getters, so it counts as the fighter's time."""
        place = _PLACE.search(self.runtime.ask(self._stack, thrown.value))
        message = self.runtime.ask(self._message, thrown.value)[: limits.MESSAGE_CHARS]
        self.runtime.release(thrown.value)
        line, column = (int(place[1]), int(place[2])) if place else (None, None)
        return Error(message or "An error with no message.", line, column)

    def transcript(self) -> Transcript:
        # A stopped runtime interrupts one call in a few thousand, but never two in a row.
        text = self.runtime.ask(self._transcript) or self.runtime.ask(self._transcript)
        try:
            return msgspec.json.decode(text, type=Transcript)
        except msgspec.DecodeError:
            return Transcript(console_cut=True)

    def _start(self, compiled: Value, source: bytes, random_words: Sequence[int]) -> None:
        runtime = self.runtime
        try:
            runtime.apply(self._seed, *(Value(word, TAG_INT) for word in random_words))
            runtime.release(runtime.run(compiled))
        except Thrown as thrown:
            error = self.read(thrown)
            raise Refusal("load_error", error.message, line=error.line) from None
        _require_plain_function(runtime.ask(self._entry_kind), source)

    def _scene(self, info_json: bytes) -> Snapshot:
        """The runtime with a map and two sects in it, and no script yet."""
        if info_json not in self._scenes:
            self.runtime.restore(self._empty)
            self.runtime.apply(self._set_scene, self.runtime.string(info_json))
            self._scenes[info_json] = self.runtime.save()
        return self._scenes[info_json]

    def _make_room(self, size_bytes: int) -> None:
        """Drop the scripts that were used longest ago, until this much more fits."""
        for (source, info_json), (snapshot, _) in reversed(list(self._prepared.items())):
            size_bytes += len(source) + snapshot.own_bytes
            if size_bytes > PREPARED_BYTES:
                del self._prepared[source, info_json]
                self.runtime.discard(snapshot)

    def _compile_as_saved(self, source: bytes, scene: Snapshot) -> Value:
        """A file that loads as a plain script is one, whatever else it looks like.

        Recorded matches depend on that: `typeof module` must stay "undefined" for such a file.
        """
        if code_blocks.has_fence(source) and not self._loads_as_script(source, scene):
            source = code_blocks.unfenced(source)
        if not modules.may_be_module(source) or self._loads_as_script(source, scene):
            return self._compile(source, scene, past_syntax_error)[0]
        # Unwrapped first, so that a missing brace is reported on one of the author's lines.
        _, source = self._compile(source, scene, modules.past_export)
        self.runtime.restore(scene)
        compiled, _ = self._compile(modules.wrapped(source), scene, past_syntax_error)
        self._run_file("module.js")
        return compiled

    def _loads_as_script(self, source: bytes, scene: Snapshot) -> bool:
        """With the dice of a submission's check, so that the answer is the same in every match."""
        try:
            compiled, _ = self._compile(source, scene, past_syntax_error)
            self._start(compiled, source, random_words(CHECK_SEED, side=0))
        except Refusal:
            return False
        finally:
            self.runtime.restore(scene)
        return True

    def _compile(self, source: bytes, scene: Snapshot, fix: _Fix) -> tuple[Value, bytes]:
        """The runtime is at `scene`. Each `export` is tried again from there, to leave no trace."""
        while True:
            try:
                return self.runtime.compile(source, _FILENAME), source
            except Thrown as thrown:
                source = fix(source, *self.read(thrown))
            self.runtime.restore(scene)

    def _run_file(self, name: str) -> Value:
        return self.runtime.run(self.runtime.compile(_OWN_FILES[name], name))

    def _members(self, *names: str) -> list[Value]:
        return [self.runtime.member(self._prelude, name) for name in names]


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
