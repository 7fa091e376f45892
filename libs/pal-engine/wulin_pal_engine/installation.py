"""The engine and the game's data, as the operator chose them."""

import hashlib
import os
import struct
from dataclasses import dataclass, field, replace
from pathlib import Path

from wulin_pal_engine.configuration import Configuration
from wulin_paladin import translations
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
    messages: str | None = field(default=None, repr=False)
    """The message file for the engine, if the game is translated."""
    font: Path | None = None
    window_settings: tuple[str, ...] = ()
    untranslated_hash: str | None = None

    @staticmethod
    def at(engine: str | Path | None, data: str | Path | None) -> "Installation":
        if not engine or not data:
            lack = "No game's folder is named" if engine else "No SDLPAL engine is attached"
            raise Refusal("no_engine", f"{lack}. {HOW_TO_ATTACH}", 501)
        engine, configuration = check_engine(engine), _configuration(data)
        data, font = check_data(data), configuration.font
        files = _files_by_name(data)
        data_hash = content_hash("".join(_file_hash(files[name]) for name in DATA_FILES).encode())
        plain = Installation(
            engine, data, _file_hash(engine), data_hash, None, font, configuration.window_lines
        )
        if (translation := configuration.translation()) is None:
            return plain
        # Other words take other time to say, and their font sets how many fit in a menu's row.
        parts = [data_hash, _file_hash(font) if font else "", translation.strip()]
        return replace(
            plain,
            data_hash=content_hash("\n".join(parts).encode()),
            messages=_completed(translation, files),
            untranslated_hash=data_hash,
        )

    def as_recorded(self, data_hash: str) -> "Installation":
        """For a playthrough with that data. One that began with no translation goes on so."""
        if data_hash == self.untranslated_hash:
            return replace(self, data_hash=data_hash, messages=None)
        self.check_data_is(data_hash)
        return self

    def read(self, name: str) -> bytes:
        """One of `DATA_FILES`."""
        return _files_by_name(self.data)[name].read_bytes()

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


def _configuration(data: str | Path) -> Configuration:
    return Configuration.of(_folder(data))


def _folder(data: str | Path) -> Path:
    path = Path(data).expanduser().absolute()
    if not path.is_dir():
        raise Refusal("no_game_data", f"The game's data {path} is not a folder.", 501)
    return path


def check_data(data: str | Path) -> Path:
    """Gives the folder that has the game's files."""
    path = _folder(_configuration(data).game_folder)
    files = _files_by_name(path)
    if missing := [name for name in DATA_FILES if name not in files]:
        raise Refusal("no_game_data", f"{path} lacks {', '.join(missing)}.", 501)
    return path


def _completed(translation: str, files: dict[str, Path]) -> str:
    word_dat, m_msg, sss = (files[name].read_bytes() for name in ("word.dat", "m.msg", "sss.mkf"))
    try:
        return translations.completed(translation, word_dat=word_dat, m_msg=m_msg, sss_mkf=sss)
    except struct.error:
        raise Refusal("no_game_data", f"{files['sss.mkf']} is damaged.", 501) from None


def _files_by_name(folder: Path) -> dict[str, Path]:
    """The game came on a DOS disc, so its names may be in capitals."""
    return {path.name.lower(): path for path in folder.iterdir() if path.is_file()}


def _file_hash(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
