"""The files that commands write, and the small ones that people hand them."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, TypeVar

import msgspec

from wulin_runtime.durable_files import replacing
from wulin_schemas.problems import Refusal
from wulin_text.utf8 import expecting_utf8

MAX_KEPT_BYTES = 32 * 1024 * 1024

T = TypeVar("T")


def require_writable(path: Path) -> None:
    if path.exists() and not path.is_file():
        raise Refusal("not_a_file", f"{path} is not a plain file.")
    if not path.parent.is_dir():
        raise Refusal("no_folder", f"There is no folder {path.parent}.")


@contextmanager
def written_whole(path: Path, *, private: bool = True) -> Iterator[IO[bytes]]:
    """An earlier file of that name stays until this one is complete. A link stays a link.

    For a path that the user chose, `wulin.outputs.Output` first looks at what is there.
    """
    require_writable(path)
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".wulin-draft-{secrets.token_hex(8)}")
    draft.touch(0o600 if private else 0o666, exist_ok=False)
    try:
        with replacing(target, draft) as file:
            yield file
            if not private and target.exists():
                shutil.copymode(target, draft)
    finally:
        draft.unlink(missing_ok=True)


def read_text(path: Path) -> str:
    with expecting_utf8(path), path.open(encoding="utf-8-sig") as file:
        text = file.read(MAX_KEPT_BYTES + 1)
    if len(text) > MAX_KEPT_BYTES:
        raise Refusal("file_too_large", f"{path} is too large to be the file that is meant.")
    return text


def read_json(path: Path, shape: type[T], code: str, what: str) -> T:
    try:
        return msgspec.json.decode(read_text(path), type=shape)
    except (msgspec.DecodeError, RecursionError) as error:
        raise Refusal(code, f"{path} is not {what}: {error}.") from None
