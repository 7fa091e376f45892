"""Checking a receipt, and reading what it proves. This needs no server and no export."""

from collections.abc import Sequence
from datetime import datetime

import msgspec

from wulin_arena import replay
from wulin_audit import merkle
from wulin_audit.lines import as_record
from wulin_audit.notes import Note, PublicKey
from wulin_audit.statements import Checkpoint, keys_from, names_text
from wulin_audit.witnessing.coverage import Coverage, Witnessed
from wulin_audit.witnessing.policy import Policy
from wulin_schemas.audit import Inclusions, Receipt, SignedNames
from wulin_schemas.combat import Ending, Side
from wulin_schemas.envelope import Event, Record
from wulin_schemas.fighter import FIGHTER, CodeSubmitted
from wulin_schemas.match import MATCH, Entrant, MatchPlayed, MatchScheduled, Purpose
from wulin_schemas.problems import Refusal
from wulin_schemas.tournament import TOURNAMENT, Placing, TournamentFinished

MAX_RECORDS = 8
MAX_CHECKPOINTS = 64


class Claim(msgspec.Struct, frozen=True, kw_only=True, tag_field="of"):
    id: str
    time: datetime
    """By the operator's clock. A witness's time shows that it was no later than that."""


class Submission(Claim, frozen=True, kw_only=True, tag="submission"):
    version: int
    code_hash: str


class Match(Claim, frozen=True, kw_only=True, tag="match"):
    purpose: Purpose
    a: Entrant
    b: Entrant
    winner: Side | None
    reason: Ending
    frames: int


class Standings(Claim, frozen=True, kw_only=True, tag="tournament"):
    name: str
    standings: list[Placing]


class Proven(msgspec.Struct, frozen=True, kw_only=True):
    claim: Submission | Match | Standings
    positions: list[int]
    code_hashes: list[str]
    names: dict[str, str]
    """Of fighters, by id, as the log's key signed them beside the records."""
    witnessed: Witnessed | None
    """None if no policy was given."""

    @property
    def lacks_quorum(self) -> bool:
        return self.witnessed is not None and self.witnessed.records < max(self.positions)


def check_receipt(receipt: Receipt, key: PublicKey, policy: Policy | None = None) -> Proven:
    """Raise a `Refusal` unless the log's key has sealed these very records."""
    if not 0 < len(receipt.records) <= MAX_RECORDS or len(receipt.earlier) >= MAX_CHECKPOINTS:
        detail = f"A receipt has 1 to {MAX_RECORDS} records, under {MAX_CHECKPOINTS} checkpoints."
        raise Refusal("bad_receipt", detail)
    keys = keys_from(key, receipt.key, receipt.handovers)
    records = [as_record(each.position, each.record.encode()) for each in receipt.records]
    coverage = Coverage(policy or Policy())
    for inclusions in (receipt, *receipt.earlier):
        _check_inclusions(records, inclusions, keys)
        coverage.take(inclusions.checkpoint)
    try:
        claim, code_hashes = _claim_of(records)
    except (ValueError, LookupError, RecursionError) as error:
        raise Refusal("unfoldable", f"The records cannot be read: {error!r}.") from None
    return Proven(
        claim=claim,
        positions=[record.sequence for record in records],
        code_hashes=code_hashes,
        names=_checked_names(receipt.names, keys) if receipt.names else {},
        witnessed=coverage.of(Checkpoint.of(receipt.checkpoint).size) if policy else None,
    )


def fighters_in(records: Sequence[Record]) -> list[str]:
    """The ids that a receipt of these records shows."""
    match _events_of(records):
        case [MatchScheduled(a=a, b=b), *_]:
            return [side.fighter for side in (a, b) if side.fighter]
        case [*_, TournamentFinished(standings=standings)]:
            return [placing.entry for placing in standings]
    return [records[-1].envelope.entity]


def _checked_names(names: SignedNames, keys: Sequence[PublicKey]) -> dict[str, str]:
    note = Note.parse(names.note)
    if note.text != names_text(names.fighters) or not any(map(note.is_signed_by, keys)):
        raise Refusal("names_changed", "The fighters' names are not the ones that were signed.")
    return names.fighters


def _check_inclusions(
    records: Sequence[Record], inclusions: Inclusions, keys: Sequence[PublicKey]
) -> None:
    checkpoint, note = Checkpoint.of(inclusions.checkpoint), Note.parse(inclusions.checkpoint)
    if not any(note.is_signed_by(key) for key in keys if key.name == checkpoint.origin):
        raise Refusal("wrong_key", f"The checkpoint is not signed by the key {keys[-1]}.")
    if len(inclusions.paths) != len(records):
        raise Refusal("bad_receipt", "Each record needs one proof under each checkpoint.")
    for record, path in zip(records, inclusions.paths, strict=True):
        leaf, index = merkle.leaf_hash(record.raw), record.sequence - 1
        if merkle.root_from_inclusion(leaf, index, checkpoint.size, path) != checkpoint.root:
            detail = f"Record {record.sequence} is not the one that was sealed there."
            raise Refusal("record_changed", detail)


def _events_of(records: Sequence[Record]) -> list[Event]:
    kinds = (kind for kind in (FIGHTER, MATCH, TOURNAMENT) if kind.holds(records[-1]))
    return [event for kind in kinds for record in records for event in kind.events(record)]


def _claim_of(records: Sequence[Record]) -> tuple[Submission | Match | Standings, list[str]]:
    """What the records say, and the hashes of the code that they name."""
    last = records[-1]
    entity, time = last.envelope.entity, last.envelope.time
    if any(record.subject != last.subject for record in records):
        raise Refusal("bad_receipt", "The records are not all about one thing.")
    match _events_of(records):
        case [*_, CodeSubmitted(code_version=version, code_hash=code_hash)]:
            submission = Submission(id=entity, time=time, version=version, code_hash=code_hash)
            return submission, [code_hash]
        case [MatchScheduled(a=a, b=b, setup=setup, purpose=purpose), MatchPlayed(recording=game)]:
            replay.verify(setup, game)
            played = Match(
                id=entity,
                time=time,
                purpose=purpose,
                a=a,
                b=b,
                winner=game.winner,
                reason=game.reason,
                frames=game.frames,
            )
            return played, [side.code_hash for side in (a, b) if side.code_hash]
        case [*_, TournamentFinished(name=name, standings=standings, entries=entries)]:
            result = Standings(id=entity, time=time, name=name, standings=standings)
            return result, [entry.code_hash for entry in entries]
    raise Refusal("bad_receipt", "The records are no submission, match or tournament's result.")
