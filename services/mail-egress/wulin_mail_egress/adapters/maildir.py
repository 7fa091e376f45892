"""The Maildir that takes outgoing mail when there is no relay."""

import asyncio
import re
from pathlib import Path

from wulin_letters.composing import Outgoing, compose
from wulin_runtime.durable_files import replacing, sync_folder
from wulin_schemas.delivery import LetterSent

_FOLDERS = ("tmp", "new", "cur")
_PLAYER_IN_NAME = re.compile(r"\.([\w-]+)-[a-z]+-\d+\.wulin", re.ASCII)


class Maildir:
    """A file's name holds its delivery's id, and so its player's. Mail readers keep the name."""

    def __init__(self, path: Path) -> None:
        self._path = path

    def exists(self) -> bool:
        return self._path.is_dir()

    def create(self) -> None:
        self._path.mkdir(mode=0o700, parents=True, exist_ok=True)
        for folder in _FOLDERS:
            (self._path / folder).mkdir(exist_ok=True)

    async def send(self, letter: Outgoing) -> LetterSent:
        await asyncio.to_thread(self._write, letter)
        return LetterSent(player=letter.to.player, message_id=letter.message_id, by="maildir")

    async def players(self) -> set[str]:
        """Those who have a letter here."""
        return await asyncio.to_thread(self._players)

    async def purge(self, player: str) -> None:
        await asyncio.to_thread(self._purge, player)

    def _write(self, letter: Outgoing) -> None:
        # The same name each time, so a second attempt replaces the first.
        name = f"{letter.time.timestamp():.6f}.{letter.delivery}.wulin"
        self.create()
        with replacing(self._path / "new" / name, self._path / "tmp" / name) as file:
            file.write(compose(letter).replace(b"\r\n", b"\n"))
        sync_folder(self._path / "new")

    def _players(self) -> set[str]:
        names = (_PLAYER_IN_NAME.search(file.name) for file in self._path.rglob("*.wulin*"))
        return {name[1] for name in names if name}

    def _purge(self, player: str) -> None:
        # A mail reader renames a letter when it shows it, and may do so just now.
        while files := list(self._path.rglob(f"*.{player}-*")):
            for file in files:
                file.unlink(missing_ok=True)
