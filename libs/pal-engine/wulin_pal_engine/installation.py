"""The engine and the game's data, as the operator chose them."""

import hashlib
import os
from dataclasses import dataclass
from pathlib import Path

from wulin_schemas.ids import content_hash
from wulin_schemas.problems import Refusal

_ARCHIVES = "abc ball data f fbp fire gop map mgo pat rgm rng sss"
DATA_FILES = (*(f"{name}.mkf" for name in _ARCHIVES.split()), "m.msg", "word.dat")
HOW_TO_ATTACH = (
    "Set WULIN_SDLPAL to an SDLPAL binary linked with the bridge (`wulin pal bridge --help`), and "
    "WULIN_PAL_DATA to the game's folder (`wulin pal demo DIR` writes one). "
    "`wulin pal doctor` checks both."
)


@dataclass(frozen=True)
class Installation:
    engine: Path
    data: Path
    engine_hash: str
    data_hash: str

    @staticmethod
    def at(engine: str | Path | None, data: str | Path | None) -> "Installation":
        if not engine or not data:
            raise Refusal("no_engine", f"No SDLPAL engine is attached. {HOW_TO_ATTACH}", 501)
        engine, data = check_engine(engine), check_data(data)
        files = _files_by_name(data)
        data_hash = content_hash("".join(_file_hash(files[name]) for name in DATA_FILES).encode())
        return Installation(engine, data, _file_hash(engine), data_hash)

    def check_data_is(self, data_hash: str) -> None:
        if data_hash != self.data_hash:
            detail = f"This playthrough has game data {data_hash[:12]}, not {self.data_hash[:12]}."
            raise Refusal("other_game_data", detail, 409)


def check_engine(engine: str | Path) -> Path:
    path = Path(engine).expanduser().absolute()
    if not (path.is_file() and os.access(path, os.X_OK)):
        raise Refusal("no_engine", f"The engine {path} is not a program that can be run.", 501)
    # Without the bridge it would start, and wait for a keyboard for ever.
    program = path.read_bytes()
    if b"WULIN_BRIDGE_SOCKET" not in program and not program.startswith(b"#!"):
        detail = f"{path} was not linked with the bridge; see `wulin pal bridge --help`."
        raise Refusal("no_bridge", detail, 501)
    return path


def check_data(data: str | Path) -> Path:
    path = Path(data).expanduser().absolute()
    if not path.is_dir():
        raise Refusal("no_game_data", f"The game's data {path} is not a folder.", 501)
    files = _files_by_name(path)
    if missing := [name for name in DATA_FILES if name not in files]:
        raise Refusal("no_game_data", f"{path} lacks {', '.join(missing)}.", 501)
    return path


def _files_by_name(folder: Path) -> dict[str, Path]:
    """The game came on a DOS disc, so its names may be in capitals."""
    return {path.name.lower(): path for path in folder.iterdir() if path.is_file()}


def _file_hash(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
