"""The witness's side of c2sp.org/tlog-witness."""

import re
from typing import Any

from litestar import Litestar, Request, Response, get, post
from litestar.params import FromPath

from wulin.printing import say
from wulin.witness.folder import WitnessFolder
from wulin_audit.statements import Checkpoint
from wulin_audit.witnessing.protocol import (
    ADD_CHECKPOINT,
    MAX_BODY_BYTES,
    SIZE_TYPE,
    AddCheckpoint,
    OtherSize,
)
from wulin_schemas.problems import Refusal


def application(witness: WitnessFolder) -> Litestar:
    @post(ADD_CHECKPOINT, status_code=200, media_type="text/plain")
    async def add_checkpoint(request: Request[Any, Any, Any]) -> str:
        adding = AddCheckpoint.parse(await request.body())
        line, _ = witness.cosign(adding)
        if (size := Checkpoint.of(adding.note).size) > adding.old_size:
            say(f"Cosigned {size} records.")
        return line

    @get("/{origin_hash:str}/checkpoint", media_type="text/plain")
    async def last_checkpoint(origin_hash: FromPath[str]) -> str:
        if re.fullmatch("[0-9a-f]{64}", origin_hash) and (note := witness.last(origin_hash)):
            return note
        raise Refusal("unknown_log", "This witness has cosigned nothing of that log.", 404)

    return Litestar(
        [add_checkpoint, last_checkpoint],
        exception_handlers={Refusal: _refused},
        request_max_body_size=MAX_BODY_BYTES,
        openapi_config=None,
        logging_config=None,
    )


def _refused(_: Request[Any, Any, Any], refusal: Refusal) -> Response[bytes]:
    if isinstance(refusal, OtherSize):
        # As `media_type` it would get a charset, and Sigsum's client takes only the bare type.
        headers = {"content-type": SIZE_TYPE}
        return Response(b"%d\n" % refusal.size, status_code=409, headers=headers)
    status = refusal.problem.status
    return Response(f"{refusal}\n".encode(), status_code=status, media_type="text/plain")
