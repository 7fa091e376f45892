"""The files that these commands write, and the small ones that people keep and hand back."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import IO

import msgspec

from wulin_audit.statements import Checkpoint
from wulin_schemas.problems import Refusal

MAX_KEPT_BYTES = 32 * 1024 * 1024


@contextmanager
def written_whole(path: Path) -> Iterator[IO[bytes]]:
    """For its owner's eyes only. An earlier file of that name stays until this one is complete."""
    if path.exists() and not path.is_file():
        raise Refusal("not_a_file", f"{path} is not a plain file.")
    if not path.parent.is_dir():
        raise Refusal("no_folder", f"There is no folder {path.parent}.")
    with NamedTemporaryFile(dir=path.parent, prefix=f".{path.name}.", delete=False) as draft:
        try:
            yield draft
            draft.flush()
            os.fsync(draft.fileno())
            Path(draft.name).replace(path)
        finally:
            Path(draft.name).unlink(missing_ok=True)


def read_kept(path: Path) -> str:
    with path.open(encoding="utf-8-sig") as file:
        try:
            text = file.read(MAX_KEPT_BYTES + 1)
        except UnicodeDecodeError:
            raise Refusal("bad_encoding", f"{path} is not text in UTF-8.") from None
    if len(text) > MAX_KEPT_BYTES:
        raise Refusal("file_too_large", f"{path} is too large to be the file that is meant.")
    return text


class _WithCheckpoint(msgspec.Struct):
    checkpoint: str


def read_checkpoint(path: Path) -> str:
    """The note itself, or any JSON that holds one: the route's, a report, an export's last line."""
    text = read_kept(path).strip()
    try:
        if text.startswith("{"):
            text = msgspec.json.decode(text, type=_WithCheckpoint).checkpoint
        lines = [line.strip() + "\n" for line in text.splitlines() if line.strip()]
        note = "".join([*lines[:3], "\n", *lines[3:]])
        Checkpoint.of(note)
    except (msgspec.DecodeError, RecursionError, Refusal) as error:
        raise Refusal("bad_checkpoint", f"{path} holds no checkpoint. {error}") from None
    return note
