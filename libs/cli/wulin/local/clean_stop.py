"""Letting a large folder start unread, if nothing has touched it since it stopped.

A disk that fails changes no file's size or time. In a large folder the scrub finds that.
"""

from contextlib import suppress
from os import stat_result
from pathlib import Path

from wulin.local.folder import DataFolder
from wulin_schemas.ids import content_hash

ALWAYS_CHECKED_BYTES = 32 * 1024 * 1024

_NOTE = "stopped"
_FILES = ("nats/jetstream/*/streams/*/msgs/*", "vault/*", "seal.key", "restoring")


def needs_check(folder: DataFolder) -> bool:
    files = _files(folder)
    is_small = sum(file.st_size for file in files.values()) <= ALWAYS_CHECKED_BYTES
    return is_small or folder.read(_NOTE) != _digest(files)


def note_clean_stop(folder: DataFolder) -> None:
    # On a full disk the next start only takes longer.
    with suppress(OSError):
        folder.write(_NOTE, _digest(_files(folder)))


def _files(folder: DataFolder) -> dict[Path, stat_result]:
    return {path: path.stat() for pattern in _FILES for path in sorted(folder.path.glob(pattern))}


def _digest(files: dict[Path, stat_result]) -> str:
    """A program can set a file's modification time back, but not its change time."""
    facts = [(str(path), file.st_size, file.st_ctime_ns) for path, file in files.items()]
    return content_hash(ascii(facts).encode())
