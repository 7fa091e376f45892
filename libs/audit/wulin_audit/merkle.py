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


def root_from_inclusion(leaf: bytes, index: int, size: int, path: Sequence[bytes]) -> bytes | None:
    """The root that the path leads to. None if it cannot be a path of that leaf."""
    on_left, start, end = [], 0, size
    while end - start > 1:
        middle = _split(start, end)
        on_left.append(index >= middle)
        start, end = (middle, end) if index >= middle else (start, middle)
    if not 0 <= index < size or len(path) != len(on_left):
        return None
    for node, is_left in zip(path, reversed(on_left), strict=True):
        leaf = node_hash(node, leaf) if is_left else node_hash(leaf, node)
    return leaf


def roots_from_consistency(
    old_size: int, old_root: bytes, size: int, path: Sequence[bytes]
) -> tuple[bytes, bytes] | None:
    """The old and the new root that the path leads to, for 0 < `old_size` < `size`."""
    on_left, start, end = [], 0, size
    while old_size < end:
        middle = _split(start, end)
        on_left.append(old_size > middle)
        start, end = (middle, end) if old_size > middle else (start, middle)
    # A path leaves out its first hash if that is the old root itself.
    nodes = list(path) if start else [old_root, *path]
    if len(nodes) != len(on_left) + 1:
        return None
    old = new = nodes[0]
    for node, is_left in zip(nodes[1:], reversed(on_left), strict=True):
        old = node_hash(node, old) if is_left else old
        new = node_hash(node, new) if is_left else node_hash(new, node)
    return old, new


def _span(subtree: Subtree, start: int, end: int) -> bytes:
    width = end - start
    if width.bit_count() == 1:
        return subtree(width.bit_length() - 1, start // width)
    middle = _split(start, end)
    return node_hash(_span(subtree, start, middle), _span(subtree, middle, end))


def _split(start: int, end: int) -> int:
    """The left side is the largest power of two that leaves something for the right."""
    return start + (1 << (end - start - 1).bit_length() - 1)
