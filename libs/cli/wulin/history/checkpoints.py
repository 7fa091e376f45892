"""A checkpoint as people keep it and hand it back."""

from pathlib import Path

import msgspec

from wulin.files import read_text
from wulin_audit.statements import Checkpoint
from wulin_schemas.problems import Refusal


class _WithCheckpoint(msgspec.Struct):
    checkpoint: str


def read_checkpoint(path: Path) -> str:
    """The note itself, or any JSON that holds one: the route's, a report, an export's last line."""
    text = read_text(path).strip()
    try:
        if text.startswith("{"):
            text = msgspec.json.decode(text, type=_WithCheckpoint).checkpoint
        lines = [line.strip() + "\n" for line in text.splitlines() if line.strip()]
        note = "".join([*lines[:3], "\n", *lines[3:]])
        Checkpoint.of(note)
    except (msgspec.DecodeError, RecursionError, Refusal) as error:
        raise Refusal("bad_checkpoint", f"{path} holds no checkpoint. {error}") from None
    return note
