"""A fold of the log into a SQLite file that can be deleted at any time."""

import asyncio
import logging
import sqlite3
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import aclosing, asynccontextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import msgspec

from wulin_eventlog.fold_identity import fold_identity
from wulin_eventlog.log import Log
from wulin_eventlog.reading import BATCH, read
from wulin_schemas.envelope import Event, Kind, NeedsUpgrade, Record
from wulin_schemas.ids import content_hash
from wulin_schemas.problems import Unavailable

Q = TypeVar("Q")
A = TypeVar("A")

QUERY_PATIENCE_S = 5
_REST_S = 0.25
_LONGEST_REST_S = 2
_TRANSACTION_BYTES = 2 * 1024 * 1024
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
_PASSING = (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_BUSY)

logger = logging.getLogger(__name__)


@dataclass(frozen=True, kw_only=True)
class Projection:
    """A file that was folded by other code, schemas, libraries or tables is folded again."""

    name: str
    tables: str
    """SQL."""
    apply: Callable[[sqlite3.Connection, Sequence[Record]], None]
    """Called with records in log order, inside the transaction that stores the position."""
    kinds: Sequence[Kind[Event]] | None = None
    """None for every record."""
    sparse: bool = False
    """Its kinds are a small part of the log. Having NATS filter for a large part is slower."""
    version: int = 1
    """Another number forces a new fold. A change of code needs none."""


class Projector:
    """Keeps one projection up to date, and lends it to queries."""

    def __init__(self, log: Log, projection: Projection, folder: Path) -> None:
        self.projection = projection
        self.position = 0
        self.stopped_by: str | None = None
        self._log = log
        self._path = folder / f"{projection.name}.sqlite"
        self._layout = fold_identity(
            Projector,
            projection.apply,
            tuple(projection.kinds or ()),
            projection.tables,
            projection.version,
        )
        self._prefixes = tuple(kind.prefix for kind in projection.kinds or ()) or ("",)
        self._db: sqlite3.Connection | None = None
        self._caught_up_once = False
        self._advanced = asyncio.Condition()
        self._dropped = asyncio.Event()
        self._refolded_for: set[str] = set()
        self._wanted = 0
        self._asked = asyncio.Event()

    async def run(self) -> None:
        try:
            while True:
                self._dropped.clear()
                async with asyncio.TaskGroup() as tasks:
                    folding = tasks.create_task(self._fold_until_stopped())
                    await self._dropped.wait()
                    folding.cancel()
                for suffix in ("", "-wal", "-shm"):
                    Path(f"{self._path}{suffix}").unlink(missing_ok=True)
        finally:
            self._close()

    def drop(self) -> None:
        """Throw the file away and fold again from the first record."""
        self._close()
        self.position, self.stopped_by, self._caught_up_once = 0, None, False
        self._dropped.set()

    @asynccontextmanager
    async def current(
        self, patience_s: float = QUERY_PATIENCE_S
    ) -> AsyncIterator[sqlite3.Connection]:
        """The tables, holding at least what the log held when this was called."""
        end = await self._log.end()
        self._wanted = max(self._wanted, end)
        self._asked.set()
        with suppress(TimeoutError):
            async with asyncio.timeout(patience_s), self._advanced:
                await self._advanced.wait_for(lambda: self._has(end) or self.stopped_by)
        if self._db is None or not self._has(end):
            raise self._behind(end)
        try:
            yield self._db
        except (sqlite3.DatabaseError, msgspec.DecodeError) as error:
            if not self._drop_if_damaged(error):
                raise
            raise self._behind(end) from error

    def query(self, ask: Callable[[sqlite3.Connection, Q], A]) -> Callable[[Q], Awaitable[A]]:
        """Make a request handler of a plain function over the current tables."""

        async def handler(request: Q) -> A:
            async with self.current() as db:
                return ask(db, request)

        return handler

    async def check_ready(self) -> None:
        """Ready from the first time it has caught up, until it is dropped or stopped."""
        if self.stopped_by or not self._caught_up_once:
            async with self.current(patience_s=0.5):
                self._caught_up_once = True

    def _has(self, sequence: int) -> bool:
        return self._db is not None and self.position >= sequence

    def _behind(self, end: int) -> Unavailable:
        name = self.projection.name
        if self.stopped_by:
            detail = f"The {name} projection stopped after record {self.position}: "
            return Unavailable("projection_stopped", detail + self.stopped_by)
        detail = f"The {name} projection has folded {self.position} of {end} records."
        return Unavailable("catching_up", detail)

    async def _fold_until_stopped(self) -> None:
        while not self._dropped.is_set():
            try:
                await self._fold()
            except Unavailable:
                await asyncio.sleep(1)
            except Exception as error:
                if not self._drop_if_damaged(error):
                    # A full disk is temporary, so try again; an unknown event just stops us again.
                    if self.stopped_by != str(error):
                        logger.exception("the %s projection stopped", self.projection.name)
                    self.stopped_by = str(error)
                    await self._announce()
                    await asyncio.sleep(5)

    async def _fold(self) -> None:
        db = await self._open()
        if db is None:
            return self.drop()
        await self._announce()
        await self._catch_up(db)
        async with aclosing(read(self._log, after=self.position, follow=True)) as batches:
            wait_s = _REST_S
            async for batch in batches:
                any_ours = await self._store(db, batch)
                wait_s = _REST_S if any_ours else min(2 * wait_s, _LONGEST_REST_S)
                if len(batch) < BATCH:
                    await self._wait_for_more(wait_s)
        return None

    async def _catch_up(self, db: sqlite3.Connection) -> None:
        """Far behind, fold in long transactions, and if sparse read only our own kinds.

        Following needs the other kinds too, to know the end.
        """
        end = await self._log.end()
        if end - self.position <= BATCH:
            return
        kinds = self.projection.kinds if self.projection.sparse else None
        subjects = [kind.subject() for kind in kinds] if kinds else None
        gathered, size = list[Record](), 0
        async with aclosing(read(self._log, after=self.position, subject=subjects)) as batches:
            async for batch in batches:
                gathered += batch
                size += sum(len(record.raw) for record in batch)
                if size >= _TRANSACTION_BYTES:
                    await self._store(db, gathered)
                    gathered, size = [], 0
        if gathered:
            await self._store(db, gathered)
        if self.position < end and (last := await self._log.at(end)):
            await self._store(db, [last])

    async def _store(self, db: sqlite3.Connection, batch: Sequence[Record]) -> bool:
        """False if all were of other kinds."""
        if self._dropped.is_set():
            raise asyncio.CancelledError  # `run` sends one too, but the NATS client may swallow it
        last, ours = batch[-1], [r for r in batch if r.subject.startswith(self._prefixes)]
        with db:
            self.projection.apply(db, ours)
            db.execute(
                "UPDATE position SET sequence = ?, record_hash = ?",
                (last.sequence, content_hash(last.raw)),
            )
        self.position, self.stopped_by = last.sequence, None
        await self._announce()
        return bool(ours)

    async def _wait_for_more(self, most_s: float) -> None:
        """A batch costs little more than one record, so let some gather unless a query waits."""
        self._asked.clear()
        if self.position >= self._wanted:
            with suppress(TimeoutError):
                async with asyncio.timeout(most_s):
                    await self._asked.wait()

    async def _open(self) -> sqlite3.Connection | None:
        """None if the file is a fold of another log, or was folded by other code."""
        self._close()
        self._path.parent.mkdir(parents=True, exist_ok=True)
        db = sqlite3.connect(self._path)
        db.row_factory = sqlite3.Row
        # A power cut may lose the last commits. With OFF it could tear one, and nothing would show.
        db.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;")
        if not db.execute("SELECT 1 FROM sqlite_master WHERE name = 'position'").fetchone():
            db.executescript(
                f"""BEGIN; {self.projection.tables};
                CREATE TABLE position (layout TEXT, sequence INTEGER, record_hash TEXT);
                INSERT INTO position VALUES ('{self._layout}', 0, NULL); COMMIT;"""
            )
        layout, sequence, record_hash = db.execute("SELECT * FROM position").fetchone()
        record = await self._log.at(sequence) if sequence else None
        same_log = record_hash == (record and content_hash(record.raw))
        if layout != self._layout or not same_log or self._dropped.is_set():
            db.close()
            return None
        self._db, self.position = db, sequence
        return db

    def _drop_if_damaged(self, error: Exception) -> bool:
        """SQLite cannot see damage inside a value, so any unexplained error folds again, once."""
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        if code not in _DAMAGE:
            explained = code in _PASSING or isinstance(error, NeedsUpgrade | OSError)
            if explained or str(error) in self._refolded_for:
                return False
            self._refolded_for.add(str(error))
        logger.warning(
            "%s may be damaged (%s); folding it again", self._path.name, type(error).__name__
        )
        self.drop()
        return True

    async def _announce(self) -> None:
        async with self._advanced:
            self._advanced.notify_all()

    def _close(self) -> None:
        if self._db:
            self._db.close()
            self._db = None
