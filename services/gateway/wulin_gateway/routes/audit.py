"""The seals and their proofs, for anyone; the sealed log itself, for auditors."""

from litestar import Router, get, post
from litestar.params import FromPath, FromQuery, JSONBody
from litestar.response import Stream

from wulin_gateway.callers import Call, bearer
from wulin_gateway.openapi import BEARER
from wulin_gateway.parameters import Number, Position, Version
from wulin_gateway.usecases.audit import Auditing
from wulin_runtime.service import Service
from wulin_schemas.audit import (
    AddCosignature,
    ConsistencyProof,
    GetReceipt,
    GetSealStatus,
    InclusionProof,
    ListWitnesses,
    ProveConsistency,
    ProveInclusion,
    Receipt,
    SealStatus,
    Witnesses,
)

JSON_LINES = "application/x-ndjson"


def router(service: Service) -> Router:
    auditing = Auditing(service)

    @get("/checkpoint")
    async def checkpoint() -> SealStatus:
        """The latest checkpoint, the first public key, and the handovers that lead from it."""
        return await service.bus.ask(GetSealStatus())

    @get("/checkpoint.txt", media_type="text/plain")
    async def checkpoint_note() -> str:
        """The latest checkpoint alone, as a C2SP signed note."""
        return (await service.bus.ask(GetSealStatus())).checkpoint

    @get("/proofs/inclusion")
    async def inclusion(position: Position, size: Number = None) -> InclusionProof:
        """That a record is in the tree of `size` records, by default the latest checkpoint's."""
        return await service.bus.ask(ProveInclusion(position=position, size=size))

    @get("/proofs/consistency")
    async def consistency(old_size: Position, size: Number = None) -> ConsistencyProof:
        """That the tree of `size` records extends the tree of `old_size`."""
        return await service.bus.ask(ProveConsistency(old_size=old_size, size=size))

    @get("/witnesses")
    async def witnesses() -> Witnesses:
        """The witnesses that the operator asks, and the last checkpoint that each cosigned."""
        return await service.bus.ask(ListWitnesses())

    @post("/cosignatures", status_code=204)
    async def add_cosignature(data: JSONBody[AddCosignature]) -> None:
        """Hand in a checkpoint that one of those witnesses has cosigned."""
        await service.bus.ask(data)

    @get("/receipts/match/{match:str}")
    async def match_receipt(match: FromPath[str]) -> Receipt:
        """A played match's records, with proofs that `wulin audit receipt` checks offline."""
        return await service.bus.ask(GetReceipt(of="match", id=match))

    @get("/receipts/submission/{fighter:str}/{version:int}")
    async def submission_receipt(fighter: FromPath[str], version: Version) -> Receipt:
        """The proof that this version's code hash is in the log."""
        return await service.bus.ask(GetReceipt(of="submission", id=fighter, version=version))

    @get("/receipts/tournament/{tournament:str}")
    async def tournament_receipt(tournament: FromPath[str]) -> Receipt:
        """The proof of a finished tournament's standings."""
        return await service.bus.ask(GetReceipt(of="tournament", id=tournament))

    @get("/export", security=BEARER, media_type=JSON_LINES)
    async def export(
        request: Call,
        after: Position = 0,
        follow: FromQuery[bool] = False,
        with_code: FromQuery[bool] = False,
    ) -> Stream:
        """The sealed records past the position `after`. Code needs the operator's token."""
        chunks = await auditing.export(bearer(request), after, follow, with_code)
        return Stream(chunks, media_type=JSON_LINES, headers={"X-Accel-Buffering": "no"})

    @get("/erasures", security=BEARER, media_type="text/plain")
    async def erasures(request: Call) -> str:
        """The ids of erased players, one a line, as `wulin restore` takes them."""
        return "".join(f"{player}\n" for player in await auditing.erasures(bearer(request)))

    handlers = [checkpoint, checkpoint_note, inclusion, consistency, export, erasures]
    handlers += [witnesses, add_cosignature, match_receipt, submission_receipt, tournament_receipt]
    return Router("/api/v1/audit", route_handlers=handlers, tags=["audit"])
