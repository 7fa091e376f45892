"""What the seal key signs: checkpoints, handovers, standings and the names in a receipt."""

from base64 import b64encode
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from hashlib import sha256

import msgspec

from wulin_audit.notes import Note, PublicKey, decode_base64
from wulin_schemas.problems import Refusal
from wulin_schemas.rules import FIRST_VERSION
from wulin_schemas.views import FighterView

# An origin has no spaces, so none of these can pass for a checkpoint.
_HANDOVER = "wulin handover v1"
_STANDINGS = "wulin standings v"
_NAMES = "wulin names v1"


@dataclass(frozen=True)
class Checkpoint:
    """As in c2sp.org/tlog-checkpoint. The origin is also the name of the key that signs it."""

    origin: str
    size: int
    root: bytes

    @staticmethod
    def of(note: str) -> "Checkpoint":
        """What the note says, whoever signed it."""
        return Checkpoint.parse(Note.parse(note).lines)

    @staticmethod
    def parse(lines: Sequence[str]) -> "Checkpoint":
        try:
            origin, size, root = lines
            checkpoint = Checkpoint(origin, int(size), decode_base64(root))
            if str(abs(checkpoint.size)) == size and len(checkpoint.root) == 32:
                return checkpoint
        except ValueError:
            pass
        raise Refusal("bad_checkpoint", "It is not a checkpoint: an origin, a size and a root.")

    @property
    def text(self) -> str:
        return f"{self.origin}\n{self.size}\n{b64encode(self.root).decode()}\n"


@dataclass(frozen=True)
class Handover:
    """From `at` on, `key` signs. Both it and the key before it sign this."""

    at: Checkpoint
    key: PublicKey
    abandons: Checkpoint | None = None
    """After an older backup was restored: the last checkpoint of the history that was lost."""

    @staticmethod
    def of(note: str) -> "Handover":
        lines = Note.parse(note).lines
        if len(lines) not in (5, 8) or lines[0] != _HANDOVER:
            raise Refusal("bad_handover", "It is not a handover from one key to the next.")
        abandons = Checkpoint.parse(lines[5:]) if lines[5:] else None
        return Handover(Checkpoint.parse(lines[1:4]), PublicKey.parse(lines[4]), abandons)

    @property
    def text(self) -> str:
        lost = self.abandons.text if self.abandons else ""
        return f"{_HANDOVER}\n{self.at.text}{self.key}\n{lost}"


def open_checkpoint(note: str, key: PublicKey) -> Checkpoint:
    checkpoint = Checkpoint.of(note)
    if checkpoint.origin != key.name or not Note.parse(note).is_signed_by(key):
        raise Refusal("wrong_key", f"The checkpoint is not signed by the key {key}.")
    return checkpoint


def open_handover(note: str, key: PublicKey) -> Handover:
    handover = Handover.of(note)
    if handover.key == key:
        raise Refusal("out_of_order", "This handover has been made already.")
    for signer in (key, handover.key):
        if not Note.parse(note).is_signed_by(signer):
            raise Refusal("wrong_key", f"The handover is not signed by the key {signer}.")
    return handover


def open_handovers(first: str, notes: Iterable[str]) -> tuple[list[PublicKey], list[Handover]]:
    """Every key of a log from its first, and the handovers between them."""
    keys, handovers = [PublicKey.parse(first)], []
    for note in notes:
        handovers.append(open_handover(note, keys[-1]))
        keys.append(handovers[-1].key)
    return keys, handovers


def keys_from(trusted: PublicKey, first: str, handovers: Iterable[str]) -> list[PublicKey]:
    """A trusted key of a log, and each key that it led to. `first` is the log's first key."""
    keys, _ = open_handovers(first, handovers)
    if trusted not in keys:
        raise Refusal("wrong_key", f"This is of the log {keys[0]}, not of {trusted}.")
    return keys[keys.index(trusted) :]


def names_text(names: Mapping[str, str]) -> str:
    return f"{_NAMES}\n{sha256(msgspec.json.encode(sorted(names.items()))).hexdigest()}\n"


def standings_text(at: Checkpoint, board: Iterable[FighterView], rules: str = FIRST_VERSION) -> str:
    digest = sha256()
    for fighter in board:
        digest.update(msgspec.json.encode(standing_row(fighter)))
    return f"{_STANDINGS}{rules}\n{at.text}{digest.hexdigest()}\n"


def standings_rules(text: str) -> str:
    """The version of the ladder's rules that signed standings name."""
    title = text.partition("\n")[0]
    return title.removeprefix(_STANDINGS) if title.startswith(_STANDINGS) else FIRST_VERSION


def standing_row(fighter: FighterView) -> tuple[str | int | None, ...]:
    """What a leaderboard claims about a fighter, besides its place."""
    interval = () if fighter.low is None else (fighter.low, fighter.high)
    return fighter.id, fighter.rating, fighter.wins, fighter.losses, fighter.draws, *interval
