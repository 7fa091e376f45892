"""Files inside the workspace. The agent can change any of them, so no link leads us out."""

import errno
import fcntl
import os
import signal
import stat
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path, PurePath
from typing import BinaryIO, TypeVar

import msgspec

from wulin_schemas.problems import Refusal

T = TypeVar("T")

_OWN_FILE_BYTES = 4 << 20
_FOLDER = os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW


class Folder:
    """Paths are relative to the root. Folders on the way are made as they are needed."""

    def __init__(self, root: Path) -> None:
        self.root = root.resolve()

    def entries(self, path: str) -> dict[str, os.stat_result]:
        found = {}
        with self._parent(f"{path}/*", create=True) as (folder, _):
            for name in os.listdir(folder):  # noqa: PTH208
                with suppress(FileNotFoundError):
                    found[name] = os.stat(name, dir_fd=folder, follow_symlinks=False)
        return found

    def has(self, path: str) -> bool:
        return os.path.lexists(self.root / path)

    def read(self, path: str, limit_bytes: int) -> bytes:
        with self._opened(path) as file, os.fdopen(file, "rb", closefd=False) as reader:
            content = reader.read(limit_bytes + 1)
        if len(content) > limit_bytes:
            raise Refusal("file_too_large", f"{path} is over {limit_bytes >> 10} KiB.")
        return content

    def load(self, path: str, kind: type[T]) -> T:
        """One of the workspace's own JSON files."""
        try:
            return msgspec.json.decode(
                self.read(path, _OWN_FILE_BYTES).decode("utf-8-sig"), type=kind
            )
        except ValueError as error:
            raise Refusal("damaged_file", f"{self.root / path} is damaged: {error}.") from None

    def require_replaceable(self, path: str, beginning: str) -> None:
        """The folder may be somebody's project, with a file of their own under one of our names."""
        if not self.has(path) or (self.root / path).is_symlink():
            return
        with self._opened(path) as file:
            head = os.read(file, 256).decode("utf-8-sig", "replace")
        if head and not head.startswith(beginning):
            detail = f"{self.root / path} exists and is not Wulin's, so it stays as it is."
            raise Refusal("other_kind_of_file", f"{detail} Move it, or choose another folder.")

    def is_being_written(self, path: str) -> bool:
        """Linux refuses a read lease on a file that any process has open for writing."""
        if sys.platform == "linux":
            with suppress(Refusal, OSError), self._opened(path) as file:
                # A writer that came during the lease would send SIGIO, which kills.
                fcntl.fcntl(file, fcntl.F_SETSIG, signal.SIGURG)
                try:
                    fcntl.fcntl(file, fcntl.F_SETLEASE, fcntl.F_RDLCK)
                except BlockingIOError:
                    return True
        return False

    def write(self, path: str, content: str | bytes, mode: int = 0o666) -> None:
        """The file appears whole or not at all."""
        with self._parent(path, create=True) as (folder, name):
            with suppress(FileNotFoundError):
                os.unlink(".wulin-draft", dir_fd=folder)
            flags = os.O_WRONLY | os.O_CREAT | os.O_EXCL
            with os.fdopen(os.open(".wulin-draft", flags, mode, dir_fd=folder), "wb") as draft:
                draft.write(content.encode() if isinstance(content, str) else content)
                draft.flush()
                os.fsync(draft.fileno())
            os.rename(".wulin-draft", name, src_dir_fd=folder, dst_dir_fd=folder)

    def open_to_append(self, path: str) -> BinaryIO:
        with self._parent(path, create=True) as (folder, name):
            flags = os.O_WRONLY | os.O_CREAT | os.O_APPEND | os.O_NOFOLLOW | os.O_NONBLOCK
            return os.fdopen(os.open(name, flags, 0o600, dir_fd=folder), "ab")

    def move(self, source: str, target: str) -> None:
        with self._parent(source) as (old, name), self._parent(target, create=True) as (new, to):
            os.rename(name, to, src_dir_fd=old, dst_dir_fd=new)

    def remove(self, path: str) -> None:
        with suppress(FileNotFoundError), self._parent(path) as (folder, name):
            os.unlink(name, dir_fd=folder)

    @contextmanager
    def _opened(self, path: str) -> Iterator[int]:
        """A regular file, which links may lead to for as long as they stay inside."""
        target = Path(os.path.realpath(self.root / path))
        if not target.is_relative_to(self.root):
            raise Refusal("outside_workspace", f"{path} leads out of the workspace.")
        try:
            with self._parent(str(target.relative_to(self.root))) as (folder, name):
                file = os.open(name, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK, dir_fd=folder)
        except OSError as error:
            code = "file_not_found" if error.errno == errno.ENOENT else "unreadable_file"
            raise Refusal(code, f"Cannot read {path}: {error.strerror}.") from None
        try:
            if not stat.S_ISREG(os.fstat(file).st_mode):
                raise Refusal("not_a_file", f"{path} is not a regular file.")
            yield file
        finally:
            os.close(file)

    @contextmanager
    def _parent(self, path: str, create: bool = False) -> Iterator[tuple[int, str]]:
        """Opened step by step, so that a link swapped in at any moment is still refused."""
        *steps, name = PurePath(path).parts or (".",)
        folder = os.open(self.root, _FOLDER)
        try:
            for step in steps:
                try:
                    inner = _open_folder(step, folder, create)
                except NotADirectoryError:
                    detail = f"{step} in {self.root} must be a real folder, not a link or a file."
                    raise Refusal("not_a_folder", detail) from None
                os.close(folder)
                folder = inner
            yield folder, name
        finally:
            os.close(folder)


def _open_folder(name: str, parent: int, create: bool) -> int:
    """The agent may remove a folder at any moment, even just after it was made."""
    while create:
        with suppress(FileNotFoundError):
            return os.open(name, _FOLDER, dir_fd=parent)
        with suppress(FileExistsError):
            os.mkdir(name, dir_fd=parent)
    return os.open(name, _FOLDER, dir_fd=parent)
