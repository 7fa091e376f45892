"""`wulin log tail`, `show` and `trace`."""

from collections import deque
from collections.abc import Callable
from contextlib import aclosing
from datetime import UTC, datetime
from difflib import get_close_matches
from typing import Annotated

from cyclopts import Parameter, validators

from wulin.history.records import say_record
from wulin.history.sources import ExportOption, Source, folding, open_source
from wulin.local.system import DataOption
from wulin.options import Flag, Repeated
from wulin.printing import say_json
from wulin_arena.ranking.board import Board
from wulin_audit.exploring import Filter, Moment, chain, evolved, is_after, is_named
from wulin_audit.lines import envelope_of
from wulin_schemas import catalog
from wulin_schemas.envelope import LOG_SUBJECTS, Record
from wulin_schemas.ids import is_id
from wulin_schemas.problems import Refusal

MAX_TRACED = 10_000
_LAST_SEQUENCE = 2**63
_DEFAULT_LINES = 20


async def tail(
    *,
    data: DataOption = None,
    export: ExportOption = None,
    lines: Annotated[
        int | None, Parameter(alias="-n", validator=validators.Number(gte=0, lte=1_000_000))
    ] = None,
    follow: Annotated[Flag, Parameter(alias="-f")] = False,
    kind: Repeated = (),
    type: Repeated = (),
    entity: str | None = None,
    correlation: str | None = None,
    after: str | None = None,
    json: Flag = False,
) -> None:
    """Print the latest records that match every filter.

    Parameters
    ----------
    lines
        How many. The default is 20, or all of them with --after.
    follow
        Go on printing as records come, until Ctrl-C.
    kind
        Of this kind of entity, such as match. May be repeated.
    type
        With an event of this type, such as MatchPlayed. May be repeated.
    entity
        Of this entity: KIND/ID, or an id.
    correlation
        That follow from one request.
    after
        Past this sequence or time.
    json
        Print each record in full, as one line of JSON.
    """
    if follow and export:
        raise Refusal("bad_flags", "An export does not grow, so there is nothing to --follow.")
    own_kind, entity_id = _entity(entity) if entity else (None, None)
    wanted = Filter(
        kinds=[own_kind] if own_kind else [_kind(name) for name in kind],
        types=[_event_type(name) for name in type],
        entity=entity_id,
        correlation=correlation,
        after=_moment(after) if after else 0,
    )
    subject = _subject(wanted.kinds[0] if len(wanted.kinds) == 1 else None, entity_id)
    async with open_source(data, export) as source:
        position = wanted.after if isinstance(wanted.after, int) else 0
        if lines is not None or after is None:
            count = _DEFAULT_LINES if lines is None else lines
            latest, position = await _latest(source, wanted, subject, count)
            for record in latest:
                say_record(record, json)
            if not follow:
                return
        async for record in source.records(after=position, subject=subject, follow=follow):
            if wanted.admits(record):
                say_record(record, json)


async def show(
    entity: str, *, at: str | None = None, data: DataOption = None, export: ExportOption = None
) -> None:
    """Print an entity's state as JSON, folded by the code that its service folds it with.

    Parameters
    ----------
    entity
        KIND/ID, an id alone for every entity that has it, or `leaderboard`.
    at
        A sequence, or a time such as 2026-03-01T12:00 (UTC unless it says otherwise).
    """
    moment = _LAST_SEQUENCE if at is None else _moment(at)
    async with open_source(data, export) as source:
        with folding():
            if entity.lower() == "leaderboard":
                return say_json(await _board_at(source, moment))
            states = await _states_at(source, entity, moment)
    if not states:
        raise Refusal("not_found", f"{entity} has no record{f' up to {at}' if at else ''}.", 404)
    for state in states:
        say_json(state)
    return None


async def trace(
    id: str, *, data: DataOption = None, export: ExportOption = None, json: Flag = False
) -> None:
    """Print what led to something and what followed from it, each effect under its cause.

    Parameters
    ----------
    id
        An entity, a record's sequence or id, or a correlation id.
    json
        Print each record in full, as one line of JSON.
    """
    async with open_source(data, export) as source:
        named = await _collect(source, lambda record: is_named(record, id))
        if not named:
            raise Refusal("not_found", f"Nothing in the log has the id {id}.", 404)
        correlations = {record.envelope.correlation for record in named}
        related = await _collect(
            source,
            lambda record: bool((e := envelope_of(record)) and e.correlation in correlations),
        )
    for depth, record in chain(named, related):
        say_record(record, json, depth)


async def _latest(
    source: Source, wanted: Filter, subject: str | None, count: int
) -> tuple[deque[Record], int]:
    """Reads ever further back from the end until it has enough. Also says how far it got."""
    end, reach = await source.end() or 0, max(count, 1)
    while True:
        latest, start, position = deque[Record](maxlen=count), max(end - reach, 0), end
        async for record in source.records(after=start, subject=subject):
            position = max(position, record.sequence)
            if wanted.admits(record):
                latest.append(record)
        if len(latest) == count or start == 0:
            return latest, position
        reach *= 16


async def _board_at(source: Source, moment: Moment) -> dict[str, object]:
    board, sequence = Board(), 0
    async with aclosing(source.records()) as records:
        async for record in records:
            if envelope_of(record):
                if is_after(record, moment):
                    break
                board.apply(record)
                sequence = record.sequence
    return {"sequence": sequence, "rules": board.rules, "fighters": board.fighters()}


async def _states_at(source: Source, entity: str, moment: Moment) -> list[dict[str, object]]:
    kind, entity_id = _entity(entity)
    own = Filter(kinds=[kind] if kind else list(catalog.kinds()), entity=entity_id)
    shown: dict[str, dict[str, object]] = {}
    async with aclosing(source.records(subject=_subject(kind, entity_id))) as records:
        async for record in records:
            if record.subject.endswith(entity_id) and own.admits(record):
                if is_after(record, moment):
                    break
                name = f"{record.envelope.kind}/{entity_id}"
                state = evolved(shown.get(name, {}).get("state"), record)
                shown[name] = {
                    "entity": name,
                    "sequence": record.sequence,
                    "time": record.envelope.time,
                    "state": state,
                }
    return list(shown.values())


async def _collect(source: Source, wanted: Callable[[Record], bool]) -> list[Record]:
    found = []
    async with aclosing(source.records()) as records:
        async for record in records:
            if wanted(record):
                found.append(record)
            if len(found) > MAX_TRACED:
                detail = (
                    f"That is more than {MAX_TRACED} records. Trace one of them by its sequence."
                )
                raise Refusal("too_many_records", detail)
    return found


def _subject(kind: str | None, entity_id: str | None) -> str | None:
    return f"{LOG_SUBJECTS}.{kind or '*'}.{entity_id or '*'}" if kind or entity_id else None


def _entity(text: str) -> tuple[str | None, str]:
    kind, _, entity_id = text.replace(".", "/").rpartition("/")
    if not is_id(entity_id):
        raise Refusal("bad_entity", f"{text!r} is not KIND/ID, such as fighter/chunyang_master.")
    return _kind(kind) if kind else None, entity_id


def _kind(name: str) -> str:
    if name.lower() not in catalog.kinds():
        known = ", ".join(catalog.kinds())
        raise Refusal("unknown_kind", f"There is no kind {name!r}. There are: {known}.")
    return name.lower()


def _event_type(name: str) -> str:
    known = {each.lower(): each for kind in catalog.kinds().values() for each in kind.types}
    if name.lower() not in known:
        near = " or ".join(known[each] for each in get_close_matches(name.lower(), known, cutoff=0))
        raise Refusal("unknown_type", f"There is no event {name!r}. Is it {near}?")
    return known[name.lower()]


def _moment(text: str) -> Moment:
    try:
        if text.isdecimal():
            return min(int(text), _LAST_SEQUENCE)
        time = datetime.fromisoformat(text.upper())
    except ValueError:
        detail = f"{text!r} is neither a sequence nor a time such as 2026-03-01T12:00:00Z."
        raise Refusal("bad_moment", detail) from None
    return time if time.tzinfo else time.replace(tzinfo=UTC)
