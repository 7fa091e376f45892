"""One way to read records, from a running system or from an export."""

from collections.abc import AsyncGenerator, AsyncIterator, Iterator
from contextlib import aclosing, asynccontextmanager, contextmanager
from pathlib import Path
from typing import Annotated

import msgspec
from cyclopts import Parameter

from wulin.local.system import open_system
from wulin_audit.integrity import Broken, SealCheck, chunks_of
from wulin_audit.lines import as_record
from wulin_eventlog.log import Log
from wulin_eventlog.reading import read
from wulin_schemas.envelope import NeedsUpgrade, Record
from wulin_schemas.problems import Refusal

ExportOption = Annotated[
    Path | None, Parameter(name="--export", help="Read this export, in place of a system.")
]


class Source:
    def __init__(self, origin: Log | Path) -> None:
        self._origin = origin

    async def end(self) -> int | None:
        """None for a file, whose end is not known before it is read."""
        return await self._origin.end() if isinstance(self._origin, Log) else None

    async def records(
        self, *, after: int = 0, subject: str | None = None, follow: bool = False
    ) -> AsyncGenerator[Record, None]:
        """`subject` only saves work: a file gives the records of every subject."""
        if isinstance(self._origin, Log):
            batches = read(self._origin, after=after, subject=subject, follow=follow)
            async with aclosing(batches):
                async for batch in batches:
                    for record in batch:
                        yield record
            return
        with self._origin.open("rb") as file:
            try:
                for stretch in SealCheck(None).read(chunks_of(file)):
                    for position, raw in enumerate(stretch.records, stretch.first_position):
                        if position > after:
                            yield as_record(position, raw)
            except Broken as broken:
                raise Refusal(
                    broken.code, f"{self._origin}:{broken.problem.line}: {broken}"
                ) from None


@asynccontextmanager
async def open_source(data: Path | None, export: Path | None) -> AsyncIterator[Source]:
    if data and export:
        raise Refusal("bad_flags", "Pass --data or --export, not both.")
    if export:
        yield Source(export)
    else:
        async with open_system(data) as link:
            yield Source(link.log)


@contextmanager
def folding() -> Iterator[None]:
    """A record that cannot be folded is refused in words."""
    try:
        yield
    except NeedsUpgrade as unknown:
        raise Refusal(unknown.code, f"{str(unknown).rstrip('.')}.") from None
    except (msgspec.DecodeError, LookupError) as error:
        detail = f"A record cannot be folded ({error!r}). `wulin audit verify` will name it."
        raise Refusal("unfoldable", detail) from None
