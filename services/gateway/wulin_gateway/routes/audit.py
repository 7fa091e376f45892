"""The seals and their proofs, for anyone; the sealed log itself, for auditors."""

from litestar import Router, get
from litestar.params import FromQuery
from litestar.response import Stream

from wulin_gateway.callers import Call, bearer
from wulin_gateway.openapi import BEARER
from wulin_gateway.parameters import Number, Position
from wulin_gateway.usecases.audit import Auditing
from wulin_runtime.service import Service
from wulin_schemas.audit import (
    ConsistencyProof,
    GetSealStatus,
    InclusionProof,
    ProveConsistency,
    ProveInclusion,
    SealStatus,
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
    return Router("/api/v1/audit", route_handlers=handlers, tags=["audit"])
