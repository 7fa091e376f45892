"""Records and states as a terminal may show them."""

import json

import msgspec

from wulin_audit.lines import envelope_of
from wulin_schemas.envelope import Record


def printable(text: str) -> str:
    """The log holds other people's text. What is not printable is escaped as JSON would."""
    return "".join(c if c.isprintable() or c == "\n" else json.dumps(c)[1:-1] for c in text)


def as_json(value: object) -> str:
    return printable(msgspec.json.format(msgspec.json.encode(value)).decode())


def record_as_json(record: Record) -> str:
    shown = {"sequence": record.sequence, "record": envelope_of(record)}
    return printable(msgspec.json.format(msgspec.json.encode(shown), indent=-1).decode())


def record_in_brief(record: Record, depth: int = 0) -> str:
    if (envelope := envelope_of(record)) is None:
        return f"{record.sequence:>8}  a message that is not a record"
    branch = "  " * (depth - 1) + "└ " if depth else ""
    events = ", ".join(event.type for event in envelope.events)
    what = f"{branch}{events}  {envelope.kind}/{envelope.entity}".replace("\n", " ")
    return printable(f"{record.sequence:>8}  {envelope.time:%Y-%m-%dT%H:%M:%S.%fZ}  {what}")
