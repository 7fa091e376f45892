"""Reading the sealed log out of a running system, as the lines of an export."""

import asyncio
import re
from collections.abc import AsyncGenerator
from contextlib import aclosing, suppress

from msgspec.structs import replace

from wulin_audit import lines
from wulin_audit.lines import CheckpointLine, HandoverLine
from wulin_audit.seal_stream import SealStream
from wulin_audit.seals import Opened
from wulin_audit.statements import Checkpoint, Handover
from wulin_eventlog.reading import read
from wulin_runtime.link import Link
from wulin_runtime.private import MissingContent
from wulin_schemas.audit import CloseExport, Closing, Seal
from wulin_schemas.envelope import Record
from wulin_schemas.problems import Refusal, Unavailable

# A signature costs as much to check as a hundred records, so a long export leaves most seals out.
_CHECKPOINTS = 100
_WIDEST_SPACING = 4096
_CLOSING_TRIES = 5
_CODE_HASH = re.compile(rb'"code_hash":"([0-9a-f]{64})"')


async def close_export(link: Link) -> Closing:
    """While a key is being rotated, only some replicas can sign."""
    for _ in range(_CLOSING_TRIES - 1):
        try:
            return await link.bus.ask(CloseExport())
        except Refusal as refusal:
            if refusal.code not in ("no_seal_key", "catching_up"):
                raise
        await asyncio.sleep(0.2)
    return await link.bus.ask(CloseExport())


class Export:
    """The records past the position `after`, up to a closing seal."""

    def __init__(
        self, link: Link, closing: Closing, *, after: int = 0, with_code: bool = False
    ) -> None:
        self.size = Checkpoint.of(closing.seal.checkpoint).size
        if after > self.size:
            raise Refusal("beyond_the_log", f"The log has {self.size} records, not {after}.")
        self._link = link
        self._seals = SealStream(link.log)
        self._closing = closing
        self._with_code = with_code
        self._position = self._checkpointed = after
        self._code_sent: set[bytes] = set()
        self._handed_over_at = [Handover.of(note).at.size for note in closing.seal.handovers]
        self._handovers_sent = sum(at < after for at in self._handed_over_at)
        self._ahead: list[Record] = []

    async def chunks(self, *, follow: bool = False) -> AsyncGenerator[bytes, None]:
        """With `follow`, each later seal adds its records and ends the export anew."""
        closing = self._closing
        # Positions and NATS's sequences agree unless the stream has gaps. Then we have to count.
        skipped = self._position if closing.seal.sequence == self.size else 0
        async with aclosing(read(self._link.log, after=skipped, follow=follow)) as self._batches:
            while skipped < self._position:
                skipped += len(await self._take(self._position - skipped))
            async with aclosing(self._stops(follow)) as stops:
                async for seal, end in stops:
                    async for chunk in self._lines_up_to(seal):
                        yield chunk
                    standings = closing.standings if self._position == self.size else None
                    yield lines.encode(
                        CheckpointLine(seal.checkpoint, self._checkpointed, end, standings)
                    )
                    self._checkpointed = self._position

    async def _stops(self, follow: bool) -> AsyncGenerator[tuple[Seal, bool], None]:
        """The seals whose checkpoints go into the file, and whether each may be its end."""
        last, cosigned = self._closing.seal, self._cosigned_seals()
        spacing = min((self.size - self._position) // _CHECKPOINTS, _WIDEST_SPACING)
        async with aclosing(self._seals.beyond(self._position)) as seals:
            async for seal in seals:
                size = Checkpoint.of(seal.checkpoint).size
                if size >= self.size:
                    break
                for due in [at for at in cosigned if self._position < at <= size]:
                    yield cosigned[due], False
                if size > self._position + spacing and seal.handovers == self._handovers_at(size):
                    yield seal, False
        for due in [at for at in cosigned if self._position < at < self.size]:
            yield cosigned[due], False
        if self.size > self._position or self.size == 0:
            yield cosigned.get(self.size, last), True
        if follow:
            async with aclosing(self._seals.beyond(self.size, follow=True)) as seals:
                async for seal in seals:
                    if Checkpoint.of(seal.checkpoint).size > self._position:
                        yield seal, True

    def _cosigned_seals(self) -> dict[int, Seal]:
        """By size, smallest first."""
        seals = {}
        for note in self._closing.cosigned:
            size = Checkpoint.of(note).size
            seal = replace(self._closing.seal, checkpoint=note, handovers=self._handovers_at(size))
            # One that was signed just before a rotation has no place in the file.
            with suppress(Refusal):
                seals[size] = Opened.of(seal).seal
        return dict(sorted(seals.items()))

    def _handovers_at(self, size: int) -> tuple[str, ...]:
        return self._closing.seal.handovers[: sum(at <= size for at in self._handed_over_at)]

    async def _lines_up_to(self, seal: Seal) -> AsyncGenerator[bytes, None]:
        for note in seal.handovers[self._handovers_sent :]:
            async for chunk in self._records_up_to(Handover.of(note).at.size):
                yield chunk
            yield lines.encode(HandoverLine(note))
            self._handovers_sent += 1
        async for chunk in self._records_up_to(Checkpoint.of(seal.checkpoint).size):
            yield chunk

    async def _records_up_to(self, size: int) -> AsyncGenerator[bytes, None]:
        while self._position < size:
            chunk = []
            for record in await self._take(size - self._position):
                self._position += 1
                code = await self._new_code(record) if self._with_code else ()
                chunk.append(lines.record_line(self._position, record.raw, code))
            yield b"".join(chunk)

    async def _take(self, most: int) -> list[Record]:
        self._ahead = self._ahead or await anext(self._batches, [])
        if not self._ahead:
            raise Unavailable("history_shortened", "The log holds fewer records than were sealed.")
        taken, self._ahead = self._ahead[:most], self._ahead[most:]
        return taken

    async def _new_code(self, record: Record) -> list[str]:
        code = []
        for digest in _CODE_HASH.findall(record.raw):
            if digest not in self._code_sent:
                self._code_sent.add(digest)
                # The matches of code that is gone will be reported as unconfirmed.
                with suppress(MissingContent):
                    code.append((await self._link.private.get(digest.decode())).decode())
        return code
