"""Writing a file so that a crash or a power cut never leaves half of it."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO


@contextmanager
def replacing(target: Path, draft: Path) -> Iterator[IO[bytes]]:
    """The block writes `draft`, which is then synced and renamed to `target`."""
    with draft.open("w+b") as file:
        yield file
        file.flush()
        os.fsync(file.fileno())
    draft.replace(target)


def sync_folder(path: Path) -> None:
    """A new or renamed file outlasts a power cut only once its folder is synced too."""
    folder = os.open(path, os.O_RDONLY)
    try:
        os.fsync(folder)
    finally:
        os.close(folder)
