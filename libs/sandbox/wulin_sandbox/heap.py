"""All the memory of one QuickJS runtime, counted exactly, and able to go back in time.

The C library rounds a block up by an amount that depends on what was freed before, so QuickJS's
own limit falls in a different place after each match. This one counts the bytes asked for.
"""

import ctypes
from collections.abc import Callable
from dataclasses import dataclass

from wulin_sandbox import native
from wulin_sandbox.limits import MEMORY_BYTES

# Granted after the first refusal, so that QuickJS can still build the error and find its line.
RESERVE_BYTES = 256 * 1024


@dataclass(frozen=True, slots=True)
class Snapshot:
    sizes: dict[int, int]
    contents: list[tuple[memoryview, bytes]]
    pinned: frozenset[int]
    """The blocks that no earlier snapshot has."""
    own_bytes: int = 0
    """The memory that it does not share with an earlier snapshot."""


class Heap:
    def __init__(self, on_exhausted: Callable[[], None]) -> None:
        self._on_exhausted = on_exhausted
        self._sizes: dict[int, int] = {}
        self._used_bytes = 0
        self._limit_bytes = MEMORY_BYTES
        # Blocks that a snapshot will write back into: QuickJS may free them, we may not.
        self._pinned: set[int] = set()
        self._restored = Snapshot({}, [], frozenset())
        self.allocator = native.Allocator(
            native.Calloc(self._calloc),
            native.Malloc(self._malloc),
            native.Free(self._free),
            native.Realloc(self._realloc),
            native.UsableSize(self._usable_size),
        )

    @property
    def blocks(self) -> int:
        return len(self._sizes)

    def save(self) -> Snapshot:
        """It builds on the snapshot that was restored last, and shares what has not changed."""
        earlier = dict(zip(self._restored.sizes, self._restored.contents, strict=True))
        pinned = frozenset(at for at in self._sizes if at not in self._pinned)
        self._pinned |= pinned
        contents, own_bytes = [], sum(self._sizes[at] for at in pinned)
        for at, size in self._sizes.items():
            block, content = earlier.get(at) or (native.memory_at(at, size), b"")
            if (changed := block.tobytes()) != content:
                content = changed
                own_bytes += size
            contents.append((block, content))
        return Snapshot(dict(self._sizes), contents, pinned, own_bytes)

    def restore(self, snapshot: Snapshot) -> None:
        """Put every byte back as it was. Snapshots can be restored in any order."""
        for at in self._sizes:
            if at not in self._pinned:
                native.free(at)
        for block, content in snapshot.contents:
            block[:] = content
        self._restored = snapshot
        self._sizes = dict(snapshot.sizes)
        self._used_bytes = sum(self._sizes.values())
        self._limit_bytes = MEMORY_BYTES

    def discard(self, snapshot: Snapshot) -> None:
        """Only for one that is not the last restored, and that no other builds on."""
        self._pinned -= snapshot.pinned
        for at in snapshot.pinned:
            native.free(at)

    def _malloc(self, _opaque: object, size: int) -> int | None:
        if self._used_bytes + size > self._limit_bytes:
            self._limit_bytes = MEMORY_BYTES + RESERVE_BYTES
            self._on_exhausted()
            return None
        at: int = native.malloc(size)
        self._sizes[at] = size
        self._used_bytes += size
        return at

    def _calloc(self, opaque: object, count: int, size: int) -> int | None:
        at = self._malloc(opaque, count * size)
        if at:
            ctypes.memset(at, 0, count * size)
        return at

    def _free(self, _opaque: object, at: int | None) -> None:
        if at:
            self._used_bytes -= self._sizes.pop(at)
            if at not in self._pinned:
                native.free(at)

    def _realloc(self, opaque: object, old: int | None, size: int) -> int | None:
        new = self._malloc(opaque, size)
        if new and old:
            ctypes.memmove(new, old, min(size, self._sizes[old]))
            self._free(opaque, old)
        return new

    def _usable_size(self, at: int) -> int:
        return self._sizes.get(at, 0)
