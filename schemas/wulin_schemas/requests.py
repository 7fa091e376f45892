"""What one service may ask of another."""

from functools import cache
from typing import Any, ClassVar, Generic, TypeVar, get_args, get_origin

import msgspec

from wulin_schemas.problems import Problem

Reply = TypeVar("Reply")

ASK_SUBJECTS = "wulin.ask"
REBUILD_SUBJECT = "wulin.rebuild"


class Request(msgspec.Struct, Generic[Reply], frozen=True, kw_only=True):
    """`class GetMatch(Request[MatchView])` is answered by its `service` with a `MatchView`."""

    service: ClassVar[str]
    timeout_s: ClassVar[float] = 10
    repeatable: ClassVar[bool] = False
    """Two replicas may carry it out. One named Get…, List…, Find…, Count… or Prove… always is."""


class Answer(msgspec.Struct, frozen=True, omit_defaults=True):
    """A reply on the wire: the problem, or else the result."""

    result: msgspec.Raw = msgspec.Raw(b"null")
    problem: Problem | None = None
    heartbeats: bool = False
    """This replica sends heartbeats while it works on a request."""


class CheckReady(Request[None], frozen=True):
    """Every service answers this; one that is not ready refuses with the reason."""

    timeout_s = 1


class RetryParked(Request[None], frozen=True):
    """Every service answers this by running one of its reactions on a parked record."""

    timeout_s = 120
    reaction: str
    sequence: int


class RebuildProgress(msgspec.Struct, frozen=True, kw_only=True):
    """Each projection of each replica reports on its way through the log."""

    projection: str
    position: int | None
    """None in the first message, which only says that this projection is there."""
    done: bool
    error: str | None = None


def is_repeatable(request: Request[Any]) -> bool:
    only_reads = type(request).__name__.startswith(("Get", "List", "Find", "Count", "Prove"))
    return only_reads or request.repeatable


def subject_of(request: type[Request[Any]], service: str, replica: str | None = None) -> str:
    subject = f"{ASK_SUBJECTS}.{service}.{request.__name__}"
    return f"{subject}.{replica}" if replica else subject


@cache
def reply_type(request: type) -> Any:
    bases = (base for cls in request.__mro__ for base in getattr(cls, "__orig_bases__", ()))
    return next(get_args(base)[0] for base in bases if get_origin(base) and _is_request(base))


def _is_request(alias: object) -> bool:
    origin = get_origin(alias)
    return isinstance(origin, type) and issubclass(origin, Request)
