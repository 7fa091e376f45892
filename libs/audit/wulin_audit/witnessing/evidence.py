"""What a witness keeps when it refuses a checkpoint, and checking it with no server."""

from collections.abc import Sequence
from datetime import datetime

import msgspec

from wulin_audit.consistency import compare
from wulin_audit.notes import PublicKey
from wulin_audit.statements import Checkpoint, open_handovers
from wulin_audit.witnessing.protocol import signed_by_the_log
from wulin_schemas.problems import Refusal


class Evidence(msgspec.Struct, frozen=True, kw_only=True):
    kind: str
    detail: str
    time: datetime
    checkpoint: str
    """The one that this witness had cosigned. `wulin audit verify --since` reads it from here."""
    shown: str
    proof: Sequence[bytes] = ()
    first_key: str | None = None
    handovers: Sequence[str] = ()
    """From the first key on. Only a witness that fetches is told them."""


def check_fork(evidence: Evidence, trusted: Sequence[PublicKey]) -> tuple[Checkpoint, Checkpoint]:
    """The two checkpoints, if the log signed both and no history can have both."""
    if evidence.kind != "fork":
        detail = (
            f"Evidence of the kind `{evidence.kind}` proves nothing by itself. "
            "Hold an export against it, with `wulin audit verify --since`."
        )
        raise Refusal("no_proof", detail)
    keys = list(trusted)
    if evidence.first_key:
        chain, _ = open_handovers(evidence.first_key, evidence.handovers)
        keys += [key for n, key in enumerate(chain) if set(trusted) & set(chain[:n])]
    kept, shown = (
        Checkpoint.of(str(signed_by_the_log(note, keys)))
        for note in (evidence.checkpoint, evidence.shown)
    )
    # After a declared loss the log has a new origin, whose checkpoints may differ from the old.
    if kept.origin != shown.origin or compare(kept, shown, evidence.proof) != "fork":
        raise Refusal("no_proof", "These two checkpoints are not shown to contradict each other.")
    return kept, shown
