"""Wiring the sealer, and answering for checkpoints and proofs."""

from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Annotated

import msgspec
from msgspec.structs import replace

from wulin_audit import merkle
from wulin_audit.notes import merged, sign
from wulin_audit.seals import CannotSeal, Opened
from wulin_audit.statements import Checkpoint, standings_text
from wulin_eventlog.projections import Projector
from wulin_replay_store.board_queries import leaderboard
from wulin_replay_store.cosigning import Cosigning
from wulin_replay_store.receipts import Receipts
from wulin_replay_store.sealer import Sealer
from wulin_replay_store.tree_tables import TREE, Tree
from wulin_runtime.service import Service
from wulin_schemas.audit import (
    AddCosignature,
    CloseExport,
    Closing,
    ConsistencyProof,
    GetReceipt,
    GetSealStatus,
    InclusionProof,
    ListWitnesses,
    ProveConsistency,
    ProveInclusion,
    SealStatus,
)
from wulin_schemas.problems import Refusal, Unavailable
from wulin_schemas.views import GetLeaderboard

_WHOLE_BOARD = GetLeaderboard(offset=0, limit=-1)


class Settings(msgspec.Struct, frozen=True, kw_only=True):
    seal_key_file: str | None = None
    """One secret of 32 characters or more a line, oldest first. Every replica gets the same file.
    Without it, nothing is sealed."""
    witness_policy_file: str | None = None
    """The witnesses to ask for cosignatures. A change to the file needs no restart."""
    witness_every_s: Annotated[float, msgspec.Meta(ge=1)] = 10
    """How often they are asked."""


def wire(service: Service, arena: Projector) -> None:
    settings = service.settings(Settings)
    key_file, policy_file = (
        Path(name) if name else None
        for name in (settings.seal_key_file, settings.witness_policy_file)
    )
    sealer = Sealer(service.log, service.project(TREE), key_file, Path(service.common.data_dir))
    cosigning = Cosigning(service, sealer, policy_file)
    queries = SealQueries(sealer, arena, cosigning if policy_file else None)
    if policy_file:
        service.run(partial(cosigning.run, settings.witness_every_s))
    service.answer(ListWitnesses, cosigning.status)
    service.answer(AddCosignature, cosigning.add)
    service.answer(GetReceipt, Receipts(service.log, arena, sealer, cosigning).receipt)
    service.run(sealer.run)
    service.answer(GetSealStatus, queries.status)
    service.answer(CloseExport, queries.close_export)
    service.answer(ProveInclusion, queries.prove_inclusion)
    service.answer(ProveConsistency, queries.prove_consistency)


class SealQueries:
    def __init__(
        self, sealer: Sealer, arena: Projector, cosigning: Cosigning | None = None
    ) -> None:
        self._sealer = sealer
        self._arena = arena
        self._cosigning = cosigning

    async def status(self, _: GetSealStatus) -> SealStatus:
        last = await self._latest()
        async with self._sealer.tree() as tree:
            unsealed = max(tree.size - last.checkpoint.size, 0)
        return SealStatus(
            key=last.seal.key,
            handovers=last.seal.handovers,
            checkpoint=last.seal.checkpoint,
            size=last.checkpoint.size,
            root=last.checkpoint.root,
            time=last.seal.time,
            unsealed=unsealed,
            alarm=self._sealer.alarm,
        )

    async def close_export(self, _: CloseExport) -> Closing:
        if self._cosigning is None:
            return await self._closing()
        # Read first: a witness that moves past the export's end meanwhile can add nothing to it.
        before = await self._cosigning.kept()
        closing = await self._closing()
        notes = [*before, *await self._cosigning.gather(closing.seal.checkpoint)]
        size = Checkpoint.of(closing.seal.checkpoint).size
        within = merged(note for note in reversed(notes) if Checkpoint.of(note).size <= size)
        return replace(closing, cosigned=tuple(within))

    async def _closing(self) -> Closing:
        """The export ends at the record that the board was read at, so the two can be compared."""
        try:
            async with self._arena.current() as db:
                sequence, board = self._arena.position, leaderboard(db, _WHOLE_BOARD)
        except Unavailable:
            # A log that cannot be folded is the one most in need of an audit.
            return Closing(seal=(await self._sealer.seal()).seal, standings=None)
        last = await self._sealer.seal()
        async with self._sealer.tree() as tree:
            _check_agreement(tree, last)
            tip = tree.tip_at(min(sequence, last.seal.sequence))
        if last.handovers and last.handovers[-1].at.size > tip.size:
            raise Unavailable("catching_up", "The seal key has just been rotated.")
        at = Checkpoint(last.checkpoint.origin, tip.size, tip.root)
        signer = at.origin, last.signer(self._sealer.keys())
        return Closing(
            seal=replace(last.seal, checkpoint=sign(at.text, signer), sequence=tip.sequence),
            standings=sign(standings_text(at, board.fighters, board.rules), signer),
        )

    async def prove_inclusion(self, request: ProveInclusion) -> InclusionProof:
        last, size = await self._sealed_size(request.size)
        if not 1 <= request.position <= size:
            raise Refusal("bad_position", f"The position must be from 1 to {size}.")
        index = request.position - 1
        async with self._sealer.tree() as tree:
            _check_agreement(tree, last)
            path = merkle.inclusion_path(tree.subtree, index, size)
            return InclusionProof(
                leaf_index=index, size=size, leaf_hash=tree.subtree(0, index), path=path
            )

    async def prove_consistency(self, request: ProveConsistency) -> ConsistencyProof:
        last, size = await self._sealed_size(request.size)
        if not 0 <= request.old_size <= size:
            raise Refusal("bad_size", f"The old size must be from 0 to {size}.")
        async with self._sealer.tree() as tree:
            _check_agreement(tree, last)
            path = merkle.consistency_path(tree.subtree, request.old_size, size)
        return ConsistencyProof(old_size=request.old_size, size=size, path=path)

    async def _sealed_size(self, wanted: int | None) -> tuple[Opened, int]:
        last = await self._latest()
        if wanted is not None and not 0 <= wanted <= last.checkpoint.size:
            raise Refusal("bad_size", f"{last.checkpoint.size} records are sealed, not {wanted}.")
        return last, last.checkpoint.size if wanted is None else wanted

    async def _latest(self) -> Opened:
        with suppress(CannotSeal):
            await (self._sealer.refresh() if self._sealer.last else self._sealer.seal())
        if self._sealer.last is None:
            alarm = self._sealer.alarm
            raise Unavailable(
                "not_sealed", f"Nothing is sealed yet. {alarm.detail if alarm else ''}".strip()
            )
        return self._sealer.last


def _check_agreement(tree: Tree, last: Opened) -> None:
    if not tree.has(last.checkpoint):
        raise CannotSeal("history_rewritten", "The log no longer agrees with its last seal.")
