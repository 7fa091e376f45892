"""Whether one checkpoint goes on from another."""

from collections.abc import Sequence
from typing import Literal

from wulin_audit import merkle
from wulin_audit.statements import Checkpoint

Relation = Literal["extends", "fork", "unproven"]
"""With `fork`, no log can have both checkpoints. `unproven` may be only a wrong proof."""


def needs_proof(old: Checkpoint, new: Checkpoint) -> bool:
    return 0 < old.size < new.size


def compare(old: Checkpoint, new: Checkpoint, proof: Sequence[bytes]) -> Relation:
    """By sizes and roots alone. The caller checks the signatures and the origins."""
    if old.size == new.size and old.root != new.root:
        return "fork"
    if not needs_proof(old, new):
        return "unproven" if proof or old.size > new.size else "extends"
    roots = merkle.roots_from_consistency(old.size, old.root, new.size, proof)
    if roots is None or roots[1] != new.root:
        return "unproven"
    # A proof that leads to the new root shows what that tree's first records really are.
    return "extends" if roots[0] == old.root else "fork"
