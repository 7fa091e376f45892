"""The request of c2sp.org/tlog-witness, and what a witness decides about one."""

import re
from base64 import b64encode
from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import sha256

from wulin_audit import merkle
from wulin_audit.consistency import compare
from wulin_audit.notes import Note, PublicKey, decode_base64
from wulin_audit.statements import Checkpoint
from wulin_schemas.problems import Refusal

ADD_CHECKPOINT = "/add-checkpoint"
SIZE_TYPE = "text/x.tlog.size"
MAX_BODY_BYTES = 128 * 1024

_REQUEST = re.compile(r"old (0|[1-9][0-9]{0,19})\n((?:[A-Za-z0-9+/]{43}=\n){0,63})\n(.*)", re.S)


@dataclass(frozen=True)
class AddCheckpoint:
    old_size: int
    proof: Sequence[bytes]
    note: str

    @staticmethod
    def parse(body: bytes) -> "AddCheckpoint":
        try:
            if found := _REQUEST.fullmatch(body.decode()):
                Checkpoint.of(found[3])
                proof = [decode_base64(line) for line in found[2].split()]
                return AddCheckpoint(int(found[1]), proof, found[3])
        except (ValueError, Refusal):
            pass
        detail = "Send `old SIZE`, the lines of a proof, an empty line and a signed checkpoint."
        raise Refusal("bad_request", detail, 400)

    @property
    def body(self) -> bytes:
        proof = "".join(f"{b64encode(node).decode()}\n" for node in self.proof)
        return f"old {self.old_size}\n{proof}\n{self.note}".encode()


class OtherSize(Refusal):
    def __init__(self, size: int) -> None:
        super().__init__("other_size", f"The last cosigned checkpoint has {size} records.", 409)
        self.size = size


class Inconsistent(Refusal):
    """`proven` if the log's own key shows two histories. Anyone can send a wrong proof."""

    def __init__(self, kept: Checkpoint, shown: Checkpoint, *, proven: bool) -> None:
        detail = (
            fork_in_words(kept, shown)
            if proven
            else f"The checkpoint of {shown.size} records is not shown to extend the one of "
            f"{kept.size}."
        )
        super().__init__("fork" if proven else "unproven", detail, 422)


def fork_in_words(kept: Checkpoint, shown: Checkpoint) -> str:
    return (
        f"The key of {shown.origin} has signed two histories, "
        f"which differ within the first {kept.size} records."
    )


def origin_hash(origin: str) -> str:
    return sha256(origin.encode()).hexdigest()


def signed_by_the_log(note: str, keys: Sequence[PublicKey]) -> Note:
    """The note with the log's signature alone."""
    origin, parsed = Checkpoint.of(note).origin, Note.parse(note)
    if not (of_origin := [key for key in keys if key.name == origin]):
        raise Refusal("unknown_log", f"The checkpoint is of another log, {origin}.", 404)
    for line in parsed.signatures:
        if any(map(Note(parsed.text, (line,)).is_signed_by, of_origin)):
            return Note(parsed.text, (line,))
    raise Refusal("wrong_key", f"No known key of {origin} signed the checkpoint.", 403)


def require_extension(kept: Checkpoint | None, request: AddCheckpoint) -> None:
    """`kept` is the last checkpoint that the witness cosigned for this log."""
    shown = Checkpoint.of(request.note)
    kept = kept or Checkpoint(shown.origin, 0, merkle.EMPTY_ROOT)
    if request.old_size > shown.size:
        raise Refusal("bad_request", "The old size is larger than the checkpoint's.", 400)
    if request.old_size != kept.size:
        raise OtherSize(kept.size)
    if (relation := compare(kept, shown, request.proof)) != "extends":
        raise Inconsistent(kept, shown, proven=relation == "fork")
