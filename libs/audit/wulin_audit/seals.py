"""Deciding what may be signed next."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from hashlib import sha256

from msgspec.structs import replace

from wulin_audit.notes import PrivateKey, PublicKey, sign
from wulin_audit.statements import Checkpoint, Handover, open_checkpoint, open_handovers
from wulin_schemas.audit import Seal
from wulin_schemas.problems import Refusal


class CannotSeal(Refusal):
    def __init__(self, code: str, detail: str) -> None:
        super().__init__(code, detail, 409)


@dataclass(frozen=True)
class Tip:
    """A place in the log as it is now."""

    size: int
    sequence: int
    root: bytes


@dataclass(frozen=True)
class Opened:
    """A seal whose signatures hold, and what it says."""

    seal: Seal
    keys: tuple[PublicKey, ...]
    handovers: tuple[Handover, ...]
    checkpoint: Checkpoint

    @staticmethod
    def of(seal: Seal) -> "Opened":
        keys, handovers = open_handovers(seal.key, seal.handovers)
        checkpoint = open_checkpoint(seal.checkpoint, keys[-1])
        return Opened(seal, tuple(keys), tuple(handovers), checkpoint)

    @cached_property
    def progress(self) -> tuple[int, int]:
        return len(self.handovers), self.checkpoint.size

    def gave_up(self, earlier: Checkpoint) -> bool:
        """Whether a restore has declared that checkpoint lost."""
        lost = (handover.abandons for handover in self.handovers if handover.abandons)
        return any(c.origin == earlier.origin and c.size >= earlier.size for c in lost)

    def signer(self, keys: Sequence[PrivateKey]) -> PrivateKey:
        for key in keys:
            if key.raw_public == self.keys[-1].raw:
                return key
        detail = f"The log is sealed by {self.keys[-1]}, and the key file does not hold that key."
        raise CannotSeal("no_seal_key", detail)


def seal_to_extend(
    published: Opened | None, remembered: Opened | None, root_at: Callable[[int], bytes | None]
) -> Opened | None:
    """The furthest seal, provided that the log agrees with both.

    `remembered` is the last one that this replica saw. It tells when NATS's have been replaced.
    """
    if published and remembered:
        if published.gave_up(remembered.checkpoint):
            remembered = None
        elif any(one != other for one, other in zip(published.keys, remembered.keys, strict=False)):
            raise CannotSeal("seals_replaced", "The seals in NATS are not this log's.")
    known = [opened for opened in (published, remembered) if opened]
    for size, sealed_root in ((o.checkpoint.size, o.checkpoint.root) for o in known):
        if (root := root_at(size)) is None:
            detail = f"{size} records were sealed, but the log now holds fewer."
            raise CannotSeal("history_shortened", detail)
        if root != sealed_root:
            detail = f"The log's first {size} records are no longer the ones that were sealed."
            raise CannotSeal("history_rewritten", detail)
    return max(known, key=lambda opened: opened.progress, default=None)


def next_seal(last: Opened | None, tip: Tip, keys: Sequence[PrivateKey], now: datetime) -> Seal:
    """The last seal itself if nothing has changed. The newest of `keys` is the one to sign."""
    if last is None:
        origin = f"wulin/{sha256(keys[0].raw_public).hexdigest()[:16]}"
        note = sign(Checkpoint(origin, tip.size, tip.root).text, (origin, keys[0]))
        key = str(keys[0].public(origin))
        last = Opened.of(Seal(key=key, checkpoint=note, sequence=tip.sequence, time=now))
    signer, origin = last.signer(keys), last.checkpoint.origin
    at = Checkpoint(origin, tip.size, tip.root)
    if signer.raw_public != keys[-1].raw_public:
        return _hand_over(last, Handover(at, keys[-1].public(origin)), tip, signer, keys[-1], now)
    if at == last.checkpoint:
        return last.seal
    return replace(
        last.seal, checkpoint=sign(at.text, (origin, signer)), sequence=tip.sequence, time=now
    )


def seal_after_loss(
    last: Opened, lost: Checkpoint, keys: Sequence[PrivateKey], now: datetime
) -> Seal:
    """The log goes on under a new origin, so no two checkpoints of one origin ever disagree."""
    signer, at = last.signer(keys), last.checkpoint
    origin = f"{last.keys[0].name}/{sha256(lost.text.encode()).hexdigest()[:8]}"
    handover = Handover(at, signer.public(origin), abandons=lost)
    return _hand_over(
        last, handover, Tip(at.size, last.seal.sequence, at.root), signer, signer, now
    )


def _hand_over(
    last: Opened, handover: Handover, tip: Tip, old: PrivateKey, new: PrivateKey, now: datetime
) -> Seal:
    origin = handover.key.name
    return Seal(
        key=last.seal.key,
        handovers=(
            *last.seal.handovers,
            sign(handover.text, (handover.at.origin, old), (origin, new)),
        ),
        checkpoint=sign(Checkpoint(origin, tip.size, tip.root).text, (origin, new)),
        sequence=tip.sequence,
        time=now,
    )
