"""The recorded histories, and what is pinned beside each."""

import json
from functools import cache
from pathlib import Path

import msgspec

from wulin_arena.rulebook import CURRENT
from wulin_audit.exploring import evolved
from wulin_audit.integrity import SealCheck
from wulin_audit.lines import as_record
from wulin_audit.notes import PublicKey
from wulin_sandbox import limits
from wulin_schemas import catalog
from wulin_schemas.ids import content_hash
from wulin_schemas.match import MATCH, MatchPlayed

FOLDER = Path(__file__).parent / "histories"


def folders():
    return sorted(path for path in FOLDER.glob("*") if path.is_dir())


@cache
def first():
    """What the first release wrote. It is also the shortest."""
    return History(folders()[0])


@cache
def latest():
    return History(folders()[-1])


class History:
    def __init__(self, folder):
        self.folder = folder
        self.file = folder / "export.jsonl"
        self.export = self.file.read_bytes()
        self.key = PublicKey.parse((folder / "key.txt").read_text().strip())
        stretches = list(SealCheck(self.key).read([self.export]))
        self.raws = [raw for stretch in stretches for raw in stretch.records]
        self.code = [code for stretch in stretches for code in stretch.code]
        self.records = [as_record(position, raw) for position, raw in enumerate(self.raws, 1)]

    def pinned(self, name):
        return json.loads((self.folder / f"{name}.json").read_bytes())

    def find(self, event_type):
        return [r for r in self.records if any(e.type == event_type for e in r.envelope.events)]

    def states(self):
        states = {}
        for record in self.records:
            name = f"{record.envelope.kind}/{record.envelope.entity}"
            states[name] = evolved(states.get(name), record)
        return plain(states)

    def digests(self):
        facts = ((r, e) for r in self.records if MATCH.holds(r) for e in MATCH.events(r))
        return {
            r.envelope.entity: e.recording.digest for r, e in facts if isinstance(e, MatchPlayed)
        }


def plain(value):
    return json.loads(msgspec.json.encode(value))


def shapes():
    """The JSON Schema of every event as it is today."""
    events = {f"{k.name}/{n}": e for k in catalog.kinds().values() for n, e in k.types.items()}
    schemas, definitions = msgspec.json.schema_components(events.values(), ref_template="{name}")
    described = zip(events.items(), schemas, strict=True)
    return {
        "events": {name: {"version": e.version, **schema} for (name, e), schema in described},
        "definitions": _without_prose(plain(definitions)),
    }


def engine_fingerprint():
    """The numbers of the rules and the sandbox, also those that no recorded match depends on."""
    sheets = [each.sheet for each in (*CURRENT.sects.values(), *CURRENT.maps.values())]
    budgets = limits.CALL_STEPS, limits.MATCH_STEPS, limits.MEMORY_BYTES, limits.STACK_BYTES
    return content_hash(msgspec.json.encode([sheets, CURRENT.clear_radius, budgets]))


def _without_prose(schema):
    if not isinstance(schema, dict):
        return schema
    prose = [key for key in ("title", "description") if isinstance(schema.get(key), str)]
    return {key: _without_prose(value) for key, value in schema.items() if key not in prose}
