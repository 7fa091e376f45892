"""A made-up ladder history that passes `wulin audit verify`, written straight to an export."""

import random
from collections.abc import Iterator
from datetime import UTC, datetime
from itertools import count, islice
from pathlib import Path

import msgspec

from wulin.bench._offline_ladder import Fact, OfflineLadder
from wulin_arena import actions
from wulin_arena.bout import Bout
from wulin_arena.diagnose import reports
from wulin_arena.rulebook import CURRENT
from wulin_audit import lines
from wulin_audit.merkle import Frontier, leaf_hash
from wulin_audit.notes import PrivateKey, PublicKey, sign
from wulin_audit.statements import Checkpoint
from wulin_sandbox.house import HOUSE_FIGHTERS
from wulin_sandbox.version import ENGINE_VERSION, PLATFORM, SANDBOX_VERSION
from wulin_schemas.combat import Setup
from wulin_schemas.conduct import Conduct
from wulin_schemas.diagnosis import DIAGNOSIS, MatchDiagnosed
from wulin_schemas.envelope import Envelope, Event, Kind, store
from wulin_schemas.ids import content_hash, derive_id
from wulin_schemas.match import MATCH, MatchPlayed, MatchScheduled

FIGHTERS = 200
_CHECKPOINT_EVERY = 4096
_ORIGIN = "wulin/bench"
_KEY = PrivateKey("a key that signs only the benchmark's own history")
_TIME = datetime(2026, 1, 1, tzinfo=UTC)


def write_export(path: Path, events: int, full_match_every: int) -> PublicKey:
    """One event a record. All but every `full_match_every`th match end in a forfeit at once."""
    return _seal(path, (_record(*fact) for fact in _facts(full_match_every)), events)


def write_repetitive_export(path: Path, matches: int, full_match_every: int) -> None:
    """Quicker to make, but it would fail an audit: its first matches repeat under new ids."""
    first = [fact for fact in islice(_facts(full_match_every), 4000) if fact[0] is not DIAGNOSIS]
    played = {entity for _, entity, event in first if isinstance(event, MatchPlayed)}
    whole = [fact for fact in first if fact[0] is not MATCH or fact[1] in played]
    raws = [
        (entity.encode() if kind is MATCH else b"", _record(kind, entity, event))
        for kind, entity, event in whole
    ]
    turns = -(-matches // len(played))
    records = (
        raw.replace(match, b"%b-%d" % (match, turn)) if match else raw
        for turn in range(turns)
        for match, raw in raws
    )
    _seal(path, records, turns * len(raws))


def _seal(path: Path, records: Iterator[bytes], size: int) -> PublicKey:
    tree, raws = Frontier(), islice(records, size)
    with path.open("wb") as out:
        while batch := list(islice(raws, _CHECKPOINT_EVERY)):
            after = tree.size
            out.writelines(lines.record_line(n, raw) for n, raw in enumerate(batch, after + 1))
            tree.extend([leaf_hash(raw) for raw in batch])
            note = sign(Checkpoint(_ORIGIN, tree.size, tree.root()).text, (_ORIGIN, _KEY))
            out.write(lines.encode(lines.CheckpointLine(note, after, end=tree.size == size)))
    return _KEY.public(_ORIGIN)


def _facts(full_match_every: int) -> Iterator[Fact]:
    draw, ladder, played = random.Random(1), OfflineLadder(), count()
    for name in [*HOUSE_FIGHTERS, *map(derive_id, range(FIGHTERS))]:
        sect, digest = draw.choice(list(CURRENT.sects)), content_hash(name.encode())
        yield from ladder.enter(name, sect, digest, house=name in HOUSE_FIGHTERS)
    bouts: dict[str, Bout] = {}

    def play(match_id: str, scheduled: MatchScheduled) -> MatchPlayed:
        bouts[match_id] = _bout(scheduled.setup, draw, next(played) % full_match_every == 0)
        return _played(bouts[match_id])

    for kind, entity, event in ladder.for_ever(play):
        yield kind, entity, event
        if isinstance(event, MatchPlayed):
            yield DIAGNOSIS, entity, MatchDiagnosed(reports=reports(bouts.pop(entity)))


def _bout(setup: Setup, draw: random.Random, in_full: bool) -> Bout:
    bout = Bout(setup)
    choices = [actions.MOVES["toward_enemy"]] * 3 + [actions.FIRST_SKILL + n for n in range(3)]
    if not in_full:
        bout.forfeit(draw.randrange(2), "load_error")
    while idle := bout.advance():
        for side in idle:
            bout.ask(side, [draw.choice(choices)])
    return bout


def _played(bout: Bout) -> MatchPlayed:
    recording = bout.recording()
    a, b = (
        Conduct(forfeit="load_error" if s.forfeit else None) for s in (recording.a, recording.b)
    )
    return MatchPlayed(
        purpose="ladder",
        recording=recording,
        conduct=(a, b),
        transcript_hashes=(None, None),
        engine=ENGINE_VERSION,
        sandbox=SANDBOX_VERSION,
        platform=PLATFORM,
    )


def _record(kind: Kind[Event], entity: str, event: Event) -> bytes:
    envelope = Envelope(
        id=entity,
        kind=kind.name,
        entity=entity,
        time=_TIME,
        correlation=entity,
        causation=entity,
        events=[store(event)],
    )
    return msgspec.json.encode(envelope)
