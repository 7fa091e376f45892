"""The files that commands write. Each replaces only an earlier file of its own kind.

A kind is known by content, so a link or a second name for a file changes nothing.
"""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO
from zipfile import BadZipFile, ZipFile

from wulin.files import require_writable, written_whole
from wulin_schemas.problems import Refusal

_HEAD_BYTES = 8192


@dataclass(frozen=True)
class Kind:
    name: str
    recognises: Callable[[IO[bytes]], bool]
    private: bool = False
    """Only its owner may read it."""


def begins_with(pattern: str) -> Callable[[IO[bytes]], bool]:
    return lambda file: bool(re.match(pattern.encode(), file.read(_HEAD_BYTES), re.DOTALL))


def _is_backup(file: IO[bytes]) -> bool:
    try:
        return {"manifest.json", "log.jsonl", "vault.jsonl"} <= set(ZipFile(file).namelist())
    except (BadZipFile, NotImplementedError, ValueError):
        return False


BACKUP = Kind("a Wulin backup", _is_backup, private=True)
EXPORT = Kind(
    "a Wulin export",
    # The export of an empty log begins with its checkpoint, whose size is 0.
    begins_with(r'\{"position":\d+,"hash":"|\{"handover":"|\{"checkpoint":"[^"\\]*\\n0\\n'),
    private=True,
)
REPLAY_PAGE = Kind(
    "a Wulin replay", begins_with(r"<!doctype html>.*Content-Security-Policy.*· Wulin</title>")
)
REPORT_PAGE = Kind(
    "a Wulin report", begins_with(r'<!doctype html>.*<meta name="generator" content="Wulin">')
)
BOT_TYPES = Kind("the types of the bot API", begins_with(r"(?:\xef\xbb\xbf)?// The Wulin bot API"))


class Output:
    """Make it before the work starts, so that a wrong path is refused at once."""

    def __init__(self, path: Path, kind: Kind) -> None:
        self.path = path
        self._kind = kind
        # /dev/stdout and the like hold nothing that could be lost.
        self._is_stream = not kind.private and (path.is_fifo() or path.is_char_device())
        if not self._is_stream:
            self._require_replaceable()

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        """The file appears only if the block ends without an error."""
        if self._is_stream:
            with self.path.open("wb") as stream:
                yield stream
            return
        with written_whole(self.path, private=self._kind.private) as draft:
            yield draft
            self._require_replaceable()

    def write_text(self, text: str) -> None:
        with self.open() as file:
            file.write(text.encode())

    def _require_replaceable(self) -> None:
        require_writable(self.path)
        if not self.path.exists() or self.path.stat().st_size == 0:
            return
        with self.path.open("rb") as file:
            if not self._kind.recognises(file):
                detail = f"{self.path} exists and is not {self._kind.name}, so it stays as it is."
                raise Refusal("other_kind_of_file", f"{detail} Choose another name, or remove it.")
