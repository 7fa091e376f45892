"""Asking one witness to cosign a checkpoint, over HTTP."""

import asyncio
from collections.abc import Awaitable, Callable

import httpx

from wulin_audit.notes import Note
from wulin_audit.statements import Checkpoint
from wulin_audit.witnessing.cosignatures import WitnessKey
from wulin_audit.witnessing.protocol import ADD_CHECKPOINT, MAX_BODY_BYTES, AddCheckpoint
from wulin_schemas.problems import Refusal, Unavailable

TIMEOUT_S = 5

Prove = Callable[[int], Awaitable[list[bytes] | None]]
"""The proof from an old size to the checkpoint. None if another request has gone further."""

_REFUSALS = {
    403: "It does not know this log's present key.",
    404: "It does not know this log, or its URL is wrong.",
    422: "It has cosigned a history that this log does not extend.",
}


async def ask_to_cosign(
    http: httpx.AsyncClient, url: str, key: WitnessKey, note: str, old_size: int, prove: Prove
) -> str | None:
    """The note with the witness's signature. None if the witness is further already."""
    # The first answer may only tell which size the witness really has.
    for _ in range(2):
        if (proof := await prove(old_size)) is None:
            return None
        status, reply = await _post(http, url, AddCheckpoint(old_size, proof, note))
        if status == 200:
            return _with_cosignature(note, reply, key)
        if status in _REFUSALS:
            raise Refusal("witness_refuses", _REFUSALS[status])
        if status != 409 or not (size := reply.strip()[:20]).isdecimal():
            raise Unavailable("witness_away", f"It answers with the status {status}.")
        old_size = int(size)
    return None


async def _post(http: httpx.AsyncClient, url: str, request: AddCheckpoint) -> tuple[int, str]:
    address, reply = url.rstrip("/") + ADD_CHECKPOINT, b""
    try:
        async with asyncio.timeout(TIMEOUT_S):
            async with http.stream("POST", address, content=request.body) as response:
                async for chunk in response.aiter_raw():
                    if len(reply := reply + chunk) > MAX_BODY_BYTES:
                        raise Unavailable("witness_away", "Its answer is too long.")
    except (httpx.HTTPError, httpx.InvalidURL, TimeoutError) as error:
        detail = f"It cannot be reached ({type(error).__name__})."
        raise Unavailable("witness_away", detail) from None
    return response.status_code, reply.decode(errors="replace")


def _with_cosignature(note: str, reply: str, key: WitnessKey) -> str:
    answered = Note(Checkpoint.of(note).text, tuple(reply.splitlines(keepends=True)))
    if (found := key.cosignature_on(answered)) is None:
        raise Refusal("witness_refuses", "It does not sign with the key that the policy names.")
    return str(Note.parse(note).with_signatures([" ".join(found.line.split()) + "\n"]))
