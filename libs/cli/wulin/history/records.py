"""Records as a terminal may show them."""

from wulin.printing import say, say_json
from wulin_audit.lines import envelope_of
from wulin_schemas.envelope import Record


def say_record(record: Record, json: bool, depth: int = 0) -> None:
    if json:
        say_json({"sequence": record.sequence, "record": envelope_of(record)}, compact=True)
    else:
        say(_in_brief(record, depth))


def _in_brief(record: Record, depth: int) -> str:
    if (envelope := envelope_of(record)) is None:
        return f"{record.sequence:>8}  a message that is not a record"
    branch = "  " * (depth - 1) + "└ " if depth else ""
    events = ", ".join(event.type for event in envelope.events)
    what = f"{branch}{events}  {envelope.kind}/{envelope.entity}".replace("\n", " ")
    return f"{record.sequence:>8}  {envelope.time:%Y-%m-%dT%H:%M:%S.%fZ}  {what}"
