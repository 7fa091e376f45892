"""The part of QuickJS's public C API that we call.

The `quickjs-ng` wheel's Python classes can limit only time and cannot take an allocator, so we
call the engine that it exports. The wheel is pinned; these signatures are those of `quickjs.h`.
"""

import ctypes
import importlib.util
from ctypes import CFUNCTYPE, POINTER, c_bool, c_char_p, c_int, c_int64, c_size_t, c_void_p
from typing import Any

TAG_INT = 0
TAG_UNDEFINED = 3
TAG_EXCEPTION = 6
COMPILE_ONLY = 1 << 5
STEPS_PER_POLL = 10_000
# One request for each of the allocator's size classes, up to the largest that a view needs.
SMALL_SIZES = (*range(8, 128, 8), *range(128, 256, 16))


class Value(ctypes.Structure):
    """A `JSValue` on a 64-bit platform. An integer sits in the low half of `payload`."""

    _fields_ = (("payload", c_int64), ("tag", c_int64))


UNDEFINED = Value(0, TAG_UNDEFINED)

InterruptHandler = CFUNCTYPE(c_int, c_void_p, c_void_p)
Calloc = CFUNCTYPE(c_void_p, c_void_p, c_size_t, c_size_t)
Malloc = CFUNCTYPE(c_void_p, c_void_p, c_size_t)
Free = CFUNCTYPE(None, c_void_p, c_void_p)
Realloc = CFUNCTYPE(c_void_p, c_void_p, c_void_p, c_size_t)
UsableSize = CFUNCTYPE(c_size_t, c_void_p)


class Allocator(ctypes.Structure):
    _fields_ = (
        ("calloc", Calloc),
        ("malloc", Malloc),
        ("free", Free),
        ("realloc", Realloc),
        ("usable_size", UsableSize),
    )


def _open_engine() -> ctypes.PyDLL:
    spec = importlib.util.find_spec("_quickjs")
    if spec is None:
        raise ModuleNotFoundError("quickjs-ng is not installed")
    # PyDLL keeps the GIL, which makes the callbacks cheap. A worker has one thread.
    return ctypes.PyDLL(spec.origin)


def _bind(library: ctypes.CDLL, name: str, result: Any, *arguments: Any) -> Any:
    function = library[name]
    function.restype = result
    if arguments:
        function.argtypes = arguments
    return function


def memory_at(address: int, size: int) -> memoryview:
    return memoryview((ctypes.c_char * size).from_address(address)).cast("B")


_libc = ctypes.PyDLL(None)
malloc = _bind(_libc, "malloc", c_void_p, c_size_t)
free = _bind(_libc, "free", None, c_void_p)

_js = _open_engine()
engine_version = _bind(_js, "JS_GetVersion", c_char_p)
new_runtime = _bind(_js, "JS_NewRuntime2", c_void_p, POINTER(Allocator), c_void_p)
new_bare_context = _bind(_js, "JS_NewContextRaw", c_void_p, c_void_p)
allocate = _bind(_js, "js_malloc_rt", c_void_p, c_void_p, c_size_t)
deallocate = _bind(_js, "js_free_rt", None, c_void_p, c_void_p)
set_interrupt_handler = _bind(
    _js, "JS_SetInterruptHandler", None, c_void_p, InterruptHandler, c_void_p
)
set_stack_bytes = _bind(_js, "JS_SetMaxStackSize", None, c_void_p, c_size_t)
measure_stack_from_here = _bind(_js, "JS_UpdateStackTop", None, c_void_p)
evaluate = _bind(_js, "JS_Eval", Value, c_void_p, c_char_p, c_size_t, c_char_p, c_int)
run_compiled = _bind(_js, "JS_EvalFunction", Value, c_void_p, Value)
# Undeclared arguments skip a conversion: (context, function, this, count, arguments).
call = _bind(_js, "JS_Call", Value)
take_exception = _bind(_js, "JS_GetException", Value, c_void_p)
release = _bind(_js, "JS_FreeValue", None, c_void_p, Value)
get_property = _bind(_js, "JS_GetPropertyStr", Value, c_void_p, Value, c_char_p)
new_string = _bind(_js, "JS_NewStringLen", Value, c_void_p, c_char_p, c_size_t)
to_utf8 = _bind(_js, "JS_ToCStringLen2", c_void_p, c_void_p, POINTER(c_size_t), Value, c_bool)
release_utf8 = _bind(_js, "JS_FreeCString", None, c_void_p, c_void_p)
new_buffer_over = _bind(
    _js,
    "JS_NewArrayBuffer",
    Value,
    c_void_p,
    c_void_p,
    c_size_t,
    c_size_t,
    c_void_p,
    c_void_p,
    c_bool,
)

# What a runtime gets. Date, performance, WeakRef and FinalizationRegistry are left out.
INTRINSICS = tuple(
    _bind(_js, f"JS_AddIntrinsic{name}", c_int, c_void_p)
    for name in (
        "BaseObjects",
        "Eval",
        "RegExp",
        "JSON",
        "Proxy",
        "MapSet",
        "TypedArrays",
        "Promise",
    )
)
