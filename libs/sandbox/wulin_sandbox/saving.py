"""A pool that saves each match to a file, so that a run which starts again plays none twice."""

import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from hashlib import sha256
from pathlib import Path

import msgspec

from wulin_arena.rulebook import CURRENT
from wulin_sandbox.jobs import Played
from wulin_sandbox.pool import Pool
from wulin_sandbox.version import ENGINE_VERSION
from wulin_schemas.combat import Setup
from wulin_schemas.problems import Refusal

_SET_UP = """
    pragma journal_mode = wal;
    pragma synchronous = normal;
    create table if not exists matches (key blob primary key, played blob not null);
    create temporary table used (key blob primary key);
"""
_OTHER_WRITER_S = 30


class SavingPool(Pool):
    """A match is found by all that decides it: the engine, the setup and both fighters' code.

    So a changed file can never be given the results of its earlier text.
    """

    def __init__(self, size: int, file: Path) -> None:
        super().__init__(size)
        self.reused = 0
        """How many matches were read from the file."""
        self._file = file
        with self._naming_file():
            self._database = sqlite3.connect(file, _OTHER_WRITER_S, isolation_level=None)
            self._database.executescript(_SET_UP)

    async def __aexit__(self, *_: object) -> None:
        await super().__aexit__()
        self._database.close()

    async def play(
        self, setup: Setup, code_a: str, code_b: str, *, rules: str = CURRENT.version
    ) -> Played:
        causes = ENGINE_VERSION, rules, setup, code_a, code_b
        key = sha256(msgspec.msgpack.encode(causes)).digest()
        self._execute("insert or ignore into used values (?)", key)
        for (saved,) in self._execute("select played from matches where key = ?", key):
            # What is damaged, or from another release, is played again.
            with suppress(zlib.error, msgspec.DecodeError):
                played = msgspec.msgpack.decode(zlib.decompress(saved), type=Played)
                self.reused += 1
                return played
        played = await super().play(setup, code_a, code_b, rules=rules)
        saved = zlib.compress(msgspec.msgpack.encode(played))
        self._execute("insert or replace into matches values (?, ?)", key, saved)
        return played

    def forget_unused(self) -> None:
        """Drops every match that this pool has not been asked for."""
        self._execute("delete from matches where key not in (select key from used)")

    def _execute(self, statement: str, *values: bytes) -> list[tuple[bytes]]:
        with self._naming_file():
            return self._database.execute(statement, values).fetchall()

    @contextmanager
    def _naming_file(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            detail = f"{self._file} cannot keep the played matches: {error}."
            advice = "If it is damaged, remove it, and they are played again."
            raise Refusal("cannot_save_matches", f"{detail} {advice}") from None
