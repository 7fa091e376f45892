"""How much of a history the witnesses of a policy have cosigned."""

from datetime import UTC, datetime

import msgspec

from wulin_audit.notes import Note
from wulin_audit.statements import Checkpoint
from wulin_audit.witnessing.policy import Policy


class Cosigned(msgspec.Struct, frozen=True, kw_only=True):
    """The furthest checkpoint that one witness signed. With none, `records` is 0."""

    witness: str
    records: int = 0
    time: datetime | None = None


class Witnessed(msgspec.Struct, frozen=True, kw_only=True):
    records: int
    """The quorum vouches for this many, from the first."""
    witnesses: list[Cosigned]


class Coverage:
    def __init__(self, policy: Policy) -> None:
        self._policy = policy
        self._furthest = {name: Cosigned(witness=name) for name in policy.witnesses}

    def take(self, note: str) -> None:
        """The caller has checked that this checkpoint is of the history in question."""
        parsed = Note.parse(note)
        size = Checkpoint.parse(parsed.lines).size
        for name, witness in self._policy.witnesses.items():
            found = witness.key.cosignature_on(parsed)
            if found and size >= self._furthest[name].records:
                time = datetime.fromtimestamp(found.time_s, UTC)
                self._furthest[name] = Cosigned(witness=name, records=size, time=time)

    def of(self, size: int) -> Witnessed:
        sizes = {name: cosigned.records for name, cosigned in self._furthest.items()}
        return Witnessed(
            records=self._policy.covered(sizes, size), witnesses=list(self._furthest.values())
        )
