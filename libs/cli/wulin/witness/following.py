"""Fetching a server's checkpoints, for a witness that the server cannot reach."""

from wulin.witness.folder import WitnessFolder
from wulin_audit.notes import PublicKey
from wulin_audit.statements import Checkpoint, keys_from
from wulin_audit.witnessing.protocol import AddCheckpoint, origin_hash, signed_by_the_log
from wulin_client.server import Client
from wulin_schemas.audit import AddCosignature, ConsistencyProof, SealStatus
from wulin_schemas.problems import Refusal


async def cosign_latest(witness: WitnessFolder, server: Client, trusted: PublicKey) -> str:
    """What was done, in words. A `Refusal` says why nothing was cosigned."""
    # Read first: a checkpoint that the server sends meanwhile must not make this one look cut.
    kept = witness.last(origin_hash(trusted.name))
    status = await server.call("GET", "/audit/checkpoint", SealStatus)
    witness.log_keys = [_present_key(witness, status, trusted, kept)]
    witness.first_key, witness.handovers = status.key, status.handovers
    signed_by_the_log(status.checkpoint, witness.log_keys)
    size, old_size = Checkpoint.of(status.checkpoint).size, Checkpoint.of(kept).size if kept else 0
    if kept and size < old_size:
        cut = Refusal("shortened", f"The server shows {size} records, and had sealed {old_size}.")
        witness.keep_evidence(cut, kept, status.checkpoint)
        raise cut
    proof = []
    if 0 < old_size < size:
        query = {"old_size": old_size, "size": size}
        path = "/audit/proofs/consistency"
        proof = (await server.call("GET", path, ConsistencyProof, query=query)).path
    _, note = witness.cosign(AddCheckpoint(old_size, proof, status.checkpoint))
    try:
        await server.send("POST", "/api/v1/audit/cosignatures", AddCosignature(checkpoint=note))
    except Refusal as refusal:
        return f"Cosigned {size} records. The server did not take the signature: {refusal}"
    return f"Cosigned {size} records, and the server has the signature."


def _present_key(
    witness: WitnessFolder, status: SealStatus, trusted: PublicKey, kept: str | None
) -> PublicKey:
    """A rotation is followed. A new origin is not, or a restore could get any history cosigned."""
    present = keys_from(trusted, status.key, status.handovers)[-1]
    if present.name != trusted.name:
        detail = (
            "The operator went back to a backup and gave up sealed records. If you accept that, "
            f"start again with --key {present}"
        )
        restored = Refusal("restored", detail)
        if kept:
            witness.keep_evidence(restored, kept, status.handovers[-1])
        raise restored
    return present
