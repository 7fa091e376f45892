"""A fighter: its identity, its token and its versions of code."""

import msgspec

from wulin_schemas.envelope import Event, Kind
from wulin_schemas.requests import Request


class FighterRegistered(Event, frozen=True, kw_only=True):
    name: str
    sect: str
    agent: str | None
    """What wrote it, in its owner's words."""
    token_hash: str | None
    """None for a house fighter, which nobody can act for."""


class CodeSubmitted(Event, frozen=True, kw_only=True):
    code_version: int
    code_hash: str


class TokenReplaced(Event, frozen=True, kw_only=True):
    token_hash: str
    by_operator: bool


class FighterRenamed(Event, frozen=True, kw_only=True):
    name: str


class FighterBanned(Event, frozen=True, kw_only=True):
    reason: str


class FighterPardoned(Event, frozen=True, kw_only=True):
    pass


FighterEvent = (
    FighterRegistered
    | CodeSubmitted
    | TokenReplaced
    | FighterRenamed
    | FighterBanned
    | FighterPardoned
)
FIGHTER = Kind[FighterEvent]("fighter", FighterEvent, writer="arena-sim")


class RegisterFighter(Request[None], frozen=True, kw_only=True):
    service = "arena-sim"
    fighter: str
    name: str
    sect: str
    agent: str | None
    token_hash: str


class CodeVersion(msgspec.Struct, frozen=True, kw_only=True):
    version: int
    code_hash: str


class SubmitCode(Request[CodeVersion], frozen=True, kw_only=True):
    """Code that is the current version already makes no new one."""

    service = "arena-sim"
    timeout_s = 60
    repeatable = True
    fighter: str
    code: str
    replaces: int | None = None
    """The version that the sender saw. A request that was held up cannot undo a newer one."""


class ReplaceToken(Request[None], frozen=True, kw_only=True):
    service = "arena-sim"
    fighter: str
    token_hash: str
    by_operator: bool
    replaces: str | None = None
    """The hash of the token that asked for this, which must still be the fighter's."""


class ModerateFighter(Request[None], frozen=True, kw_only=True):
    """What is None stays as it is."""

    service = "arena-sim"
    fighter: str
    name: str | None = None
    banned: bool | None = None
    reason: str = ""
