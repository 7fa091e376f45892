"""One QuickJS runtime, held to the limits on steps, memory and stack."""

import ctypes
from collections.abc import Callable

from wulin_sandbox import native
from wulin_sandbox.heap import Heap, Snapshot
from wulin_sandbox.limits import CALL_STEPS, MATCH_STEPS, STACK_BYTES
from wulin_sandbox.native import Value
from wulin_schemas.conduct import Forfeit


class Thrown(Exception):
    """JavaScript threw `value`, or was stopped."""

    def __init__(self, value: Value) -> None:
        self.value = value


class JsRuntime:
    """It lasts as long as its process. `restore` makes it new again, far faster than a rebuild."""

    def __init__(self, on_verdict: Callable[[Forfeit], None]) -> None:
        self.steps = 0
        self.verdict: Forfeit | None = None
        self._on_verdict = on_verdict
        self._stop_at = CALL_STEPS
        self._heap = Heap(on_exhausted=lambda: self._stop("memory"))
        self._runtime = ctypes.c_void_p(native.new_runtime(self._heap.allocator, None))
        self._context = ctypes.c_void_p(native.new_bare_context(self._runtime))
        for add_intrinsic in native.INTRINSICS:
            add_intrinsic(self._context)
        self._handler = native.InterruptHandler(self._poll)
        native.set_interrupt_handler(self._runtime, self._handler, None)
        native.set_stack_bytes(self._runtime, STACK_BYTES)

    def hold_spare_pages(self) -> None:
        """QuickJS carves small objects from pages, and gives a page back once it is empty.

        That would call our allocator several times a turn, so keep one object in a spare page.
        """
        for size in native.SMALL_SIZES:
            blocks, taken = self._heap.blocks, []
            while self._heap.blocks == blocks:
                taken.append(native.allocate(self._runtime, size))
            for address in taken[:-1]:
                native.deallocate(self._runtime, address)

    def save(self) -> Snapshot:
        return self._heap.save()

    def restore(self, snapshot: Snapshot) -> None:
        self._heap.restore(snapshot)
        self.steps = 0
        self.verdict = None

    def discard(self, snapshot: Snapshot) -> None:
        self._heap.discard(snapshot)

    def compile(self, source: bytes, filename: str) -> Value:
        native.measure_stack_from_here(self._runtime)
        return self._checked(
            native.evaluate(
                self._context, source, len(source), filename.encode(), native.COMPILE_ONLY
            )
        )

    def run(self, compiled: Value) -> Value:
        self._stop_at = self.steps + CALL_STEPS
        native.measure_stack_from_here(self._runtime)
        return self._checked(native.run_compiled(self._context, compiled))

    def call(self, function: Value, count: int, arguments: "bytes | ctypes.Array[Value]") -> Value:
        self._stop_at = self.steps + CALL_STEPS
        native.measure_stack_from_here(self._runtime)
        result: Value = native.call(self._context, function, native.UNDEFINED, count, arguments)
        if result.tag == native.TAG_EXCEPTION:
            raise Thrown(native.take_exception(self._context))
        return result

    def apply(self, function: Value, *arguments: Value) -> Value:
        return self.call(function, len(arguments), (Value * len(arguments))(*arguments))

    def ask(self, function: Value, *arguments: Value) -> str:
        """The text that a function returns, or "" if it fails. This works after a verdict too."""
        native.set_stack_bytes(self._runtime, STACK_BYTES)
        try:
            answer = self.apply(function, *arguments)
        except Thrown as thrown:
            self.release(thrown.value)
            return ""
        size = ctypes.c_size_t()
        utf8 = native.to_utf8(self._context, size, answer, False)
        text = ctypes.string_at(utf8, size.value).decode(errors="replace")
        native.release_utf8(self._context, utf8)
        self.release(answer)
        return text

    def member(self, owner: Value, name: str) -> Value:
        return self._checked(native.get_property(self._context, owner, name.encode()))

    def string(self, utf8: bytes) -> Value:
        return self._checked(native.new_string(self._context, utf8, len(utf8)))

    def buffer_over(self, memory: "ctypes.Array[ctypes.c_char]") -> Value:
        return self._checked(
            native.new_buffer_over(self._context, memory, len(memory), 0, None, None, False)
        )

    def release(self, value: Value) -> None:
        native.release(self._context, value)

    def _checked(self, value: Value) -> Value:
        if value.tag == native.TAG_EXCEPTION:
            raise Thrown(native.take_exception(self._context))
        return value

    def _poll(self, _runtime: object, _opaque: object) -> bool:
        if self.verdict is None:
            self.steps += native.STEPS_PER_POLL
            if self.steps > self._stop_at:
                self._stop("call_steps")
            elif self.steps > MATCH_STEPS:
                self._stop("match_steps")
        if self.verdict is None:
            return False
        self._stop(self.verdict)
        return True

    def _stop(self, verdict: Forfeit) -> None:
        if self.verdict is None:
            self.verdict = verdict
            self._on_verdict(verdict)
        # An async function or a promise's executor can swallow the interrupt, and `catch` can
        # swallow a refused allocation. With no stack left no new call starts, so the code unwinds.
        native.set_stack_bytes(self._runtime, 1)
