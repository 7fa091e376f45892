"""A witness's key, the last checkpoint that it cosigned for each log, and its evidence."""

import fcntl
import secrets
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path

import msgspec

from wulin.files import read_text, written_whole
from wulin.printing import say
from wulin_audit.notes import PublicKey
from wulin_audit.statements import Checkpoint
from wulin_audit.witnessing import protocol
from wulin_audit.witnessing.cosignatures import Cosigner, WitnessKey
from wulin_audit.witnessing.evidence import Evidence
from wulin_audit.witnessing.protocol import AddCheckpoint, Inconsistent
from wulin_runtime.durable_files import sync_folder
from wulin_schemas.problems import Refusal

MAX_UNPROVEN = 100
"""Anyone can send a wrong proof, so only this many are kept."""


class WitnessFolder:
    """No method waits, so each decision and its file are one step."""

    def __init__(self, path: Path, cosigner: Cosigner, log_keys: Sequence[PublicKey]) -> None:
        self.path = path
        self.key = cosigner.key
        self.log_keys = list(log_keys)
        self.first_key: str | None = None
        self.handovers: Sequence[str] = ()
        self._cosigner = cosigner

    def last(self, origin_hash: str) -> str | None:
        file = self._checkpoint_file(origin_hash)
        return read_text(file) if file.exists() else None

    def cosign(self, request: AddCheckpoint) -> tuple[str, str]:
        """The signature, and the note that has it. It is on disk by then."""
        note, shown = protocol.signed_by_the_log(request.note, self.log_keys), request.note
        checkpoint = Checkpoint.of(shown)
        name = protocol.origin_hash(checkpoint.origin)
        kept = self.last(name)
        try:
            protocol.require_extension(Checkpoint.of(kept) if kept else None, request)
        except Inconsistent as refusal:
            if kept:
                self.keep_evidence(refusal, kept, shown, request.proof)
            raise
        line = self._cosigner.signature_line(checkpoint, int(time.time()))
        cosigned = str(note.with_signatures([line]))
        _write(self._checkpoint_file(name), cosigned.encode())
        return line, cosigned

    def keep_evidence(
        self, refusal: Refusal, kept: str, shown: str, proof: Sequence[bytes] = ()
    ) -> None:
        """One file for each kind and kept checkpoint, so a log that repeats it fills no disk."""
        folder, last = self.path / "evidence", Checkpoint.of(kept)
        file = folder / f"{refusal.code}-{protocol.origin_hash(last.origin)[:8]}-{last.size}.json"
        is_full = refusal.code == "unproven" and len([*folder.glob("unproven-*")]) >= MAX_UNPROVEN
        if not file.exists() and not is_full:
            evidence = Evidence(
                kind=refusal.code,
                detail=str(refusal),
                time=datetime.now(UTC),
                checkpoint=kept,
                shown=shown,
                proof=proof,
                first_key=self.first_key,
                handovers=self.handovers,
            )
            _write(file, msgspec.json.format(msgspec.json.encode(evidence)) + b"\n")
            say(f"REFUSED: {refusal} The evidence is in {file}")

    def _checkpoint_file(self, origin_hash: str) -> Path:
        return self.path / origin_hash / "checkpoint"


@contextmanager
def open_witness(
    path: Path, name: str | None, log_keys: Sequence[PublicKey]
) -> Iterator[WitnessFolder]:
    path.mkdir(parents=True, exist_ok=True)
    with (path / "witness.lock").open("a") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise Refusal("in_use", f"Another witness is running on {path}.") from None
        yield WitnessFolder(path, _cosigner(path, name), log_keys)


def _cosigner(folder: Path, name: str | None) -> Cosigner:
    secret_file, public_file = folder / "witness.secret", folder / "witness.pub"
    if not public_file.exists():
        if not secret_file.exists():
            _write(secret_file, f"{secrets.token_hex(32)}\n".encode(), private=True)
        name = name or f"witness/{secrets.token_hex(4)}"
        _write(public_file, f"{Cosigner(name, _seed(secret_file)).key}\n".encode())
    public = WitnessKey.parse(read_text(public_file).strip())
    if name not in (None, public.name):
        raise Refusal("other_witness", f"{folder} is the folder of the witness {public.name}.")
    cosigner = Cosigner(public.name, _seed(secret_file))
    if cosigner.key != public:
        raise Refusal("other_witness", f"{secret_file} is not the secret of {public_file}.")
    return cosigner


def _seed(secret_file: Path) -> bytes:
    return b"wulin witness key\n" + read_text(secret_file).strip().encode()


def _write(file: Path, content: bytes, *, private: bool = False) -> None:
    file.parent.mkdir(exist_ok=True)
    with written_whole(file, private=private) as out:
        out.write(content)
    # A checkpoint that a power cut took back would let this witness cosign a second history.
    for folder in (file.parent, file.parent.parent):
        sync_folder(folder)
