"""The Merkle tree of RFC 9162, section 2.1."""

from collections.abc import Callable, Sequence
from hashlib import sha256

EMPTY_ROOT = sha256().digest()

Subtree = Callable[[int, int], bytes]
"""Given a height and a number, the hash of that complete subtree. Leaves have height 0."""


def leaf_hash(record: bytes) -> bytes:
    return sha256(b"\0" + record).digest()


def node_hash(left: bytes, right: bytes) -> bytes:
    return sha256(b"\1" + left + right).digest()


def parents(row: Sequence[bytes]) -> list[bytes]:
    """An odd last hash has no parent yet."""
    pairs = iter(row)
    return [
        sha256(b"\1" + left + right).digest() for left, right in zip(pairs, pairs, strict=False)
    ]


class Frontier:
    """A growing tree that keeps one hash for each height: enough for its root, and no proofs."""

    def __init__(self) -> None:
        self.size = 0
        self._unpaired: dict[int, bytes] = {}

    def extend(self, leaves: Sequence[bytes]) -> None:
        self.size += len(leaves)
        row, height = leaves, 0
        while row:
            if height in self._unpaired:
                row = [self._unpaired.pop(height), *row]
            if len(row) % 2:
                self._unpaired[height] = row[-1]
            row, height = parents(row), height + 1

    def root(self) -> bytes:
        return root(lambda height, _: self._unpaired[height], self.size)


def root(subtree: Subtree, size: int) -> bytes:
    return _span(subtree, 0, size) if size else EMPTY_ROOT


def inclusion_path(subtree: Subtree, index: int, size: int) -> list[bytes]:
    path, start, end = [], 0, size
    while end - start > 1:
        middle = _split(start, end)
        if index < middle:
            path.append(_span(subtree, middle, end))
            end = middle
        else:
            path.append(_span(subtree, start, middle))
            start = middle
    return path[::-1]


def consistency_path(subtree: Subtree, old_size: int, size: int) -> list[bytes]:
    path, start, end = [], 0, size
    while 0 < old_size < end:
        middle = _split(start, end)
        if old_size <= middle:
            path.append(_span(subtree, middle, end))
            end = middle
        else:
            path.append(_span(subtree, start, middle))
            start = middle
    if start:
        path.append(_span(subtree, start, end))
    return path[::-1]


def _span(subtree: Subtree, start: int, end: int) -> bytes:
    width = end - start
    if width.bit_count() == 1:
        return subtree(width.bit_length() - 1, start // width)
    middle = _split(start, end)
    return node_hash(_span(subtree, start, middle), _span(subtree, middle, end))


def _split(start: int, end: int) -> int:
    """The left side is the largest power of two that leaves something for the right."""
    return start + (1 << (end - start - 1).bit_length() - 1)
