"""The `sdlpal.cfg` in a game's folder, read as the engine reads it."""

import re
from dataclasses import dataclass
from pathlib import Path

from wulin_schemas.problems import Refusal

NAME = "sdlpal.cfg"
MAX_CONFIGURATION_BYTES = 64 * 1024
MAX_TRANSLATION_BYTES = 16 * 1024 * 1024
# These change only what a watcher sees and hears. Saves and logs are never the folder's to place.
_FOR_A_WINDOW = (
    *("fullscreen", "keepaspectratio", "windowwidth", "windowheight", "scalequality"),
    *("music", "cd", "stereo", "musicvolume", "soundvolume"),
)


@dataclass(frozen=True)
class Configuration:
    folder: Path
    values: dict[str, str]
    """By name, in lower case."""

    @staticmethod
    def of(folder: Path) -> "Configuration":
        path = find(folder, NAME)
        # Its comments may be in any code page.
        text = _read_text(path, MAX_CONFIGURATION_BYTES, "surrogateescape") if path else ""
        pairs = (line.partition("=") for line in text.split("\n"))
        values = {name.strip().lower(): value.strip().strip('"') for name, _, value in pairs}
        return Configuration(folder, {name: value for name, value in values.items() if value})

    @property
    def game_folder(self) -> Path:
        """A folder that was copied keeps the old one's path, so its own files come first."""
        named = self.values.get("gamepath")
        if not named or find(self.folder, "sss.mkf"):
            return self.folder
        return find(self.folder, named) or self.folder / named

    @property
    def font(self) -> Path | None:
        return self._file("fontfilename")

    @property
    def window_lines(self) -> tuple[str, ...]:
        return tuple(f"{name}={self.values[name]}" for name in _FOR_A_WINDOW if name in self.values)

    def translation(self) -> str | None:
        if not (named := self.values.get("messagefilename")):
            return None
        if (path := self._file("messagefilename")) is None:
            detail = f"{self.folder / NAME} names the message file {named!r}, which is not there."
            raise Refusal("no_game_data", detail, 501)
        return _read_text(path, MAX_TRANSLATION_BYTES, "strict")

    def _file(self, setting: str) -> Path | None:
        named = self.values.get(setting)
        found = (find(folder, named) for folder in (self.game_folder, self.folder) if named)
        return next((path for path in found if path and path.is_file()), None)


def find(folder: Path, name: str) -> Path | None:
    """In any letter case, and with either kind of slash: the game came from DOS."""
    path = Path("/") if name.startswith("/") else folder
    for part in filter(None, re.split(r"[/\\]", name)):
        if not path.is_dir():
            return None
        names = [".", "..", *sorted(entry.name for entry in path.iterdir())]
        alike = [each for each in names if each.lower() == part.lower()]
        if not alike:
            return None
        path /= part if part in alike else alike[0]
    return path


def _read_text(path: Path, limit_bytes: int, errors: str) -> str:
    with path.open("rb") as file:
        content = file.read(limit_bytes + 1)
    if len(content) > limit_bytes:
        raise Refusal("no_game_data", f"{path} is larger than {limit_bytes:,} bytes.", 501)
    try:
        text = content.decode("utf-8-sig", errors)
    except UnicodeDecodeError as error:
        detail = f"{path} is not UTF-8 at byte {error.start}; save it as UTF-8."
        raise Refusal("no_game_data", detail, 501) from None
    if "\0" in text:
        raise Refusal("no_game_data", f"{path} has zero bytes in it; save it as UTF-8.", 501)
    # To the engine, a name with a space after its colon is no speaker.
    return "\n".join(line.rstrip(" \t") for line in re.split(r"\r\n?|\n", text))
