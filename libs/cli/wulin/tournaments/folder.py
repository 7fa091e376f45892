"""The entries in a folder, as a teacher is handed it."""

import asyncio
import os
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from wulin.fighting.entrants import SCRIPT_SUFFIXES
from wulin_arena.rulebook import CURRENT
from wulin_sandbox.entrants import Entrant
from wulin_sandbox.pool import Pool
from wulin_sandbox.source import declared_sect, read_code
from wulin_schemas.problems import Refusal, Unavailable
from wulin_schemas.round_robin import BrokenEntry

MOST_ENTRIES = 256

# What archivers, file managers and our own starter leave beside people's work.
_CLUTTER = {"__macosx", "node_modules", "thumbs.db", "desktop.ini", "wulin.d.ts"}


@dataclass(frozen=True)
class Listing:
    scripts: dict[str, Path]
    """By name, in the order of the names."""
    skipped: list[str]


def list_folder(folder: Path, *, recursive: bool) -> Listing:
    if not folder.is_dir():
        raise Refusal("no_folder", f"{folder} is not a folder. If it is an archive, unpack it.")
    scripts: dict[str, Path] = {}
    skipped = []
    for name, path in sorted((_name_of(p, folder), p) for p in _walk(folder, recursive)):
        if path.is_dir():
            skipped.append(f"{name}/")
        elif path.suffix.lower() not in SCRIPT_SUFFIXES:
            skipped.append(name)
        else:
            # Two names can differ only in how an accent is encoded.
            numbered = (f"{name} ({number})" if number > 1 else name for number in count(1))
            scripts[next(each for each in numbered if each not in scripts)] = path
    if not scripts:
        has_folders = not recursive and any(name.endswith("/") for name in skipped)
        advice = " To look in the folders inside it, add --recursive." if has_folders else ""
        raise Refusal("no_fighters", f"The folder {folder} has no .js file.{advice}")
    if len(scripts) > MOST_ENTRIES:
        detail = f"{folder} has {len(scripts):,} entries, and the limit is {MOST_ENTRIES}."
        raise Refusal("too_many_entries", detail)
    return Listing(scripts, skipped)


async def load_entries(
    pool: Pool, listing: Listing, default_sect: str
) -> tuple[list[Entrant], list[BrokenEntry]]:
    loading = (_load(pool, name, path, default_sect) for name, path in listing.scripts.items())
    loaded = await asyncio.gather(*loading)
    return (
        [each for each in loaded if isinstance(each, Entrant)],
        [each for each in loaded if isinstance(each, BrokenEntry)],
    )


async def _load(pool: Pool, name: str, path: Path, default_sect: str) -> Entrant | BrokenEntry:
    try:
        code = _read(name, path)
        sect = CURRENT.sect(declared_sect(code) or default_sect).key
        await pool.check(code)
    except Unavailable:
        raise
    except Refusal as refusal:
        line = refusal.problem.line
        return BrokenEntry(name=name, code=refusal.code, error=str(refusal), line=line)
    return Entrant(name, sect, code)


def _read(name: str, path: Path) -> str:
    """Its errors hold no path, since a report is handed to others."""
    if not path.is_file():
        raise Refusal("not_a_file", "It is not a plain file, or is a link that leads nowhere.")
    try:
        return read_code(path, called=name)
    except OSError as error:
        raise Refusal("unreadable_file", f"It cannot be read: {error.strerror}.") from None


def _walk(folder: Path, recursive: bool) -> Iterator[Path]:
    for path in folder.iterdir():
        if path.name.startswith(".") or path.name.lower() in _CLUTTER:
            continue
        if recursive and path.is_dir() and not path.is_symlink():
            yield from _walk(path, recursive)
        else:
            yield path


def _name_of(path: Path, folder: Path) -> str:
    """Valid text, and the same on macOS, which stores an accent apart from its letter."""
    text = os.fsencode(path.relative_to(folder)).decode(errors="backslashreplace")
    return unicodedata.normalize("NFC", text)
