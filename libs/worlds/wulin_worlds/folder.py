"""Loads a world's folder as texts, for the story's rules to read."""

from pathlib import Path

from wulin_schemas.problems import Refusal
from wulin_schemas.world import MAX_WORLD_BYTES, WORLD_FILE

_WORLDS = Path(__file__).parent
SHIPPED_WORLD = _WORLDS / "silent-bell"
STARTER_WORLD = _WORLDS / "starter"
_SUFFIX_BY_FOLDER = {"characters": ".md", "fighters": ".js"}


def world_paths(folder: Path) -> dict[str, Path]:
    """A world's files by their lower-case path. Anything else in the folder is the designer's."""
    if not folder.is_dir():
        raise Refusal("no_such_world", f"{folder} is not a folder; `wulin world new` starts one")
    paths: dict[str, Path] = {}
    for path in sorted([*folder.glob("*"), *folder.glob("*/*")]):
        name = path.relative_to(folder).as_posix().lower()
        wanted = _SUFFIX_BY_FOLDER.get(name.rpartition("/")[0]) == path.suffix.lower()
        if path.is_file() and not path.name.startswith(".") and (wanted or name == WORLD_FILE):
            if name in paths:
                raise Refusal("same_name", f"{path} and {paths[name]} differ only in letter case")
            paths[name] = path
    return paths


def load_files(folder: Path) -> dict[str, str]:
    paths = world_paths(folder)
    if sum(path.stat().st_size for path in paths.values()) > MAX_WORLD_BYTES:
        limit = f"{MAX_WORLD_BYTES // 1024} KiB"
        raise Refusal("world_too_large", f"the files of {folder} are larger than {limit} together")
    return {name: _read(path) for name, path in paths.items()}


def _read(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise Refusal("not_utf8", f"{path}:{line}: save this file as UTF-8", line=line) from None
