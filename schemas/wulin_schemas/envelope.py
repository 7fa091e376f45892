"""What a message in the log looks like, and how its events are written and read."""

from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Any, ClassVar, Generic, TypeVar, get_args

import msgspec

LOG_SUBJECTS = "wulin.log"
FIRST_VERSION = "1"


class Event(msgspec.Struct, frozen=True, kw_only=True):
    """A fact. Its type in the log is the name of its class."""

    version: ClassVar[int] = 1
    needs_upcasting: ClassVar[bool] = True
    """False if each version only allows more values than the one before."""

    def stored_version(self) -> int:
        """The oldest version that can hold this event, so that the most releases can read it."""
        return self.version

    @classmethod
    def upcast(cls, version: int, data: dict[str, Any]) -> dict[str, Any]:
        """Rewrite the data of `version` as the next one. Override it when you raise `version`."""
        raise UnknownEvent(cls.__name__, version)

    @classmethod
    def rules_named(cls, data: msgspec.Raw) -> str:
        """The version of the rules that made this data, even if the rest of it cannot be read."""
        return FIRST_VERSION


class NeedsUpgrade(Exception):
    """A later release made this. It is neither right nor wrong until that release looks at it."""

    code = "needs_upgrade"


class UnreadableEvent(NeedsUpgrade):
    """Later rules may record what this release has no word for, such as a new kind of ending."""

    code = "unreadable_event"

    def __init__(self, name: str, rules: str) -> None:
        detail = f"This release cannot read a {name} of version {rules[:40]!r} of the rules."
        super().__init__(f"{detail} Upgrade it.")
        self.rules = rules


class UnknownEvent(NeedsUpgrade):
    code = "unknown_event"

    def __init__(self, name: str, version: int) -> None:
        super().__init__(f"{name} version {version} is unknown to this release; upgrade it")


class StoredEvent(msgspec.Struct, frozen=True):
    type: str
    version: int
    data: msgspec.Raw


class Envelope(msgspec.Struct, frozen=True, kw_only=True):
    """One decision of one entity."""

    id: str
    kind: str
    entity: str
    time: datetime
    correlation: str
    """Shared by everything that follows from one outside request."""
    causation: str | None
    """The id of the record that led to this one, if any."""
    events: list[StoredEvent]


_envelope_decoder = msgspec.json.Decoder(Envelope)


@dataclass(frozen=True)
class Record:
    """A stored message. `raw` is what gets sealed, so it is never encoded again."""

    sequence: int
    subject: str
    raw: bytes

    @cached_property
    def envelope(self) -> Envelope:
        return _envelope_decoder.decode(self.raw)


def store(event: Event) -> StoredEvent:
    data = msgspec.Raw(msgspec.json.encode(event))
    return StoredEvent(type(event).__name__, event.stored_version(), data)


E_co = TypeVar("E_co", bound=Event, covariant=True)


class Kind(Generic[E_co]):
    """A kind of entity: its name, the union of its events, and the one service that writes it."""

    def __init__(self, name: str, events: object, *, writer: str) -> None:
        self.name = name
        self.writer = writer
        self.types: dict[str, type[E_co]] = {
            event.__name__: event for event in get_args(events) or (events,)
        }
        self.prefix = f"{LOG_SUBJECTS}.{name}."

    def subject(self, entity: str = "*") -> str:
        return self.prefix + entity

    def holds(self, record: Record) -> bool:
        return record.subject.startswith(self.prefix)

    def events(self, record: Record) -> list[E_co]:
        """Every event of the record. A fold never skips, so an unknown one is an error."""
        return [self.read(stored) for stored in record.envelope.events]

    def read(self, stored: StoredEvent) -> E_co:
        event = self.types.get(stored.type)
        if event is None or stored.version > event.version:
            raise UnknownEvent(stored.type, stored.version)
        if stored.version == event.version or not event.needs_upcasting:
            try:
                return msgspec.json.decode(stored.data, type=event)
            except msgspec.ValidationError as error:
                if (rules := event.rules_named(stored.data)) != FIRST_VERSION:
                    raise UnreadableEvent(stored.type, rules) from error
                raise
        data = msgspec.json.decode(stored.data)
        for version in range(stored.version, event.version):
            data = event.upcast(version, data)
        return msgspec.convert(data, event)
