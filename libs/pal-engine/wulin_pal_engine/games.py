"""What a game's folder says about itself, and a folder for one of our own adventures."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from wulin_paladin import adventures, game_file
from wulin_schemas.playthrough import GameInfo


def game_info(folder: Path) -> GameInfo:
    for path in sorted(folder.iterdir()):
        if path.name.lower() == game_file.NAME and path.is_file():
            with path.open("rb") as file:
                return game_file.read(file.read(game_file.MAX_BYTES + 1))
    return GameInfo()


@contextmanager
def adventure_folder(name: str, variation: int) -> Iterator[Path]:
    files = adventures.build(name, variation)
    with TemporaryDirectory(prefix="wulin-game-") as scratch:
        for file_name, content in files.items():
            (Path(scratch) / file_name).write_bytes(content)
        yield Path(scratch)
