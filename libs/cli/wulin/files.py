"""The files that commands write, and the small ones that people hand them."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import IO

from wulin_schemas.problems import Refusal
from wulin_text.utf8 import expecting_utf8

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


def read_text(path: Path) -> str:
    with expecting_utf8(path), path.open(encoding="utf-8-sig") as file:
        text = file.read(MAX_KEPT_BYTES + 1)
    if len(text) > MAX_KEPT_BYTES:
        raise Refusal("file_too_large", f"{path} is too large to be the file that is meant.")
    return text
