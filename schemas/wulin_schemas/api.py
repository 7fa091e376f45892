"""The bodies of the arena's HTTP routes, shared by the gateway and the Python client."""

from typing import Annotated

import msgspec

from wulin_schemas.combat import MapSheet, SectSheet
from wulin_schemas.views import Profile

MAX_TRIAL_MATCHES = 500


class Body(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """A misspelt field is an error, not a default."""


class Registration(Body, frozen=True, kw_only=True):
    name: str
    sect: str | None = None
    agent: str | None = None


class Credentials(msgspec.Struct, frozen=True, kw_only=True):
    """The token is shown this once. Only its hash is kept."""

    id: str
    token: str


class Code(Body, frozen=True, kw_only=True):
    code: str


class VersionOfCode(msgspec.Struct, frozen=True, kw_only=True):
    version: int
    code: str


class Me(Profile, frozen=True, kw_only=True):
    code: str | None
    links: dict[str, str]


class Challenge(Body, frozen=True, kw_only=True):
    opponent: str
    map: str | None = None


class Accepted(msgspec.Struct, frozen=True, kw_only=True):
    id: str


class TrialOrder(Body, frozen=True, kw_only=True):
    """`sect` defaults to the fighter's own, and `seed` to a fresh one."""

    code: str
    opponent: str
    matches: Annotated[int, msgspec.Meta(ge=1, le=MAX_TRIAL_MATCHES)] = 20
    sect: str | None = None
    map: str | None = None
    seed: Annotated[int, msgspec.Meta(ge=0, le=2**52)] | None = None
    replay: bool = False


class Moderation(Body, frozen=True, kw_only=True):
    name: str | None = None
    banned: bool | None = None
    reason: str = ""


class RegistrationState(Body, frozen=True, kw_only=True):
    open: bool


class Index(msgspec.Struct, frozen=True, kw_only=True):
    about: str
    links: dict[str, str]


class Name(msgspec.Struct, frozen=True, kw_only=True):
    name: str
    text: str


class Rules(msgspec.Struct, frozen=True, kw_only=True):
    """`ranks` has each one's lowest rating. `names` has display text by kind of thing and key."""

    sects: dict[str, SectSheet]
    maps: dict[str, MapSheet]
    default_sect: str
    default_map: str
    ranks: dict[str, int]
    house_fighters: list[str]
    language: str
    names: dict[str, dict[str, Name]]
