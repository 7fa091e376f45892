"""An operator who holds the key, rewrites the log and signs it again."""

import json

from wulin_audit import lines, merkle
from wulin_audit.notes import PrivateKey, sign
from wulin_audit.statements import Checkpoint
from wulin_schemas.ids import content_hash

ORIGIN = "wulin/tests"
PRIVATE = PrivateKey("a secret for tests, and long enough to pass")
KEY = PRIVATE.public(ORIGIN)


def checkpoint(raws):
    tree = merkle.Frontier()
    tree.extend([merkle.leaf_hash(raw) for raw in raws])
    return Checkpoint(ORIGIN, tree.size, tree.root())


def signed(text):
    return sign(text, (ORIGIN, PRIVATE))


def resealed(raws, code=(), standings=None):
    unsent, export = {content_hash(source.encode()).encode(): source for source in code}, []
    for position, raw in enumerate(raws, 1):
        named = [unsent.pop(digest) for digest in list(unsent) if digest in raw]
        export.append(lines.record_line(position, raw, named))
    last = lines.CheckpointLine(signed(checkpoint(raws).text), 0, True, standings)
    return b"".join([*export, lines.encode(last)])


def edited(raws, record, edit):
    """`edit` changes the record's parsed envelope in place."""
    envelope = json.loads(record.raw)
    edit(envelope)
    index = record.sequence - 1
    return [*raws[:index], json.dumps(envelope).encode(), *raws[index + 1 :]]


def data(envelope, event_type):
    return next(event["data"] for event in envelope["events"] if event["type"] == event_type)
