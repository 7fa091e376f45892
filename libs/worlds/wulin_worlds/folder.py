"""Loads a world's folder as texts, for the story's rules to read."""

from collections.abc import Mapping
from pathlib import Path

from wulin_schemas.ids import content_hash
from wulin_schemas.picture import MAX_PICTURE_BYTES, PICTURES_FOLDER
from wulin_schemas.problems import Refusal
from wulin_schemas.world import LANGUAGES_FOLDER, MAX_WORLD_BYTES, WORLD_FILE
from wulin_story.picture import PICTURE_SUFFIXES, media_type_of, pictures_in

_WORLDS = Path(__file__).parent
SHIPPED_WORLD = _WORLDS / "silent-bell"
STARTER_WORLD = _WORLDS / "starter"
WALKTHROUGHS_FOLDER = "walkthroughs"
SECRETS_FILE = f"{WALKTHROUGHS_FOLDER}/secrets.yaml"
MAX_WALKTHROUGH_BYTES = 256 * 1024
_SUFFIXES_BY_FOLDER = {
    "characters": (".md",),
    "fighters": (".js",),
    # A .yml is loaded only so that the check can say that it is misnamed.
    LANGUAGES_FOLDER: (".yaml", ".yml"),
    PICTURES_FOLDER: PICTURE_SUFFIXES,
}


def world_paths(folder: Path) -> dict[str, Path]:
    """A world's files by their lower-case path. Anything else in the folder is the designer's."""
    return _paths(folder, _SUFFIXES_BY_FOLDER, WORLD_FILE)


def walkthrough_paths(folder: Path) -> dict[str, Path]:
    """With the file of secrets. None of them is published."""
    paths = _paths(folder, {WALKTHROUGHS_FOLDER: (".yaml", ".yml")})
    if misnamed := paths.get(SECRETS_FILE.replace(".yaml", ".yml")):
        raise Refusal("bad_name", f"{misnamed} is not read; name it {SECRETS_FILE}")
    return paths


def load_walkthrough(path: Path) -> str:
    if not path.is_file():
        raise Refusal("no_such_walkthrough", f"{path} is not a file")
    if path.stat().st_size > MAX_WALKTHROUGH_BYTES:
        limit = f"{MAX_WALKTHROUGH_BYTES // 1024} KiB"
        raise Refusal("file_too_large", f"{path} is larger than {limit}")
    return _read(path)


def _paths(folder: Path, suffixes: Mapping[str, tuple[str, ...]], *names: str) -> dict[str, Path]:
    if not folder.is_dir():
        raise Refusal("no_such_world", f"{folder} is not a folder; `wulin world new` starts one")
    paths: dict[str, Path] = {}
    for path in sorted([*folder.glob("*"), *folder.glob("*/*")]):
        name = path.relative_to(folder).as_posix().lower()
        wanted = path.suffix.lower() in suffixes.get(name.rpartition("/")[0], ())
        if path.is_file() and not path.name.startswith(".") and (wanted or name in names):
            if name in paths:
                raise Refusal("same_name", f"{path} and {paths[name]} differ only in letter case")
            paths[name] = path
    return paths


def load_files(folder: Path) -> dict[str, str]:
    """Each file's text. A picture's hash stands for the picture."""
    texts = _load_texts(folder)
    return texts | {name: content_hash(data) for name, data in _pictures(folder, texts).items()}


def load_pictures(folder: Path) -> list[bytes]:
    """Those that the world's texts show. They are stored before the world is published."""
    return list(_pictures(folder, _load_texts(folder)).values())


def _pictures(folder: Path, texts: dict[str, str]) -> dict[str, bytes]:
    shown, pictures = set(pictures_in("\n".join(texts.values()))), {}
    for name, path in world_paths(folder).items():
        if name in shown:
            with path.open("rb") as file:
                pictures[name] = file.read(MAX_PICTURE_BYTES + 1)
            media_type_of(pictures[name], str(path))
    return pictures


def _load_texts(folder: Path) -> dict[str, str]:
    paths = {n: path for n, path in world_paths(folder).items() if not n.endswith(PICTURE_SUFFIXES)}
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
