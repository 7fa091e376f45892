"""The bodies of the arena's HTTP routes, shared by the gateway and the Python client."""

from typing import Annotated

import msgspec

from wulin_schemas.combat import MapSheet, SectSheet
from wulin_schemas.gauntlet import ALL_MAPS, DEFAULT_MARGIN, WHOLE_HOUSE
from wulin_schemas.views import Profile

MAX_TRIAL_MATCHES = 500
MAX_GAUNTLET_MATCHES = 2000
MAX_GAUNTLET_OPPONENTS = 32

TrialSeed = Annotated[int, msgspec.Meta(ge=0, le=2**52)]
GauntletMatches = Annotated[int, msgspec.Meta(ge=1, le=MAX_GAUNTLET_MATCHES)]
Margin = Annotated[float, msgspec.Meta(gt=0, lt=100)]
VersionNumber = Annotated[int, msgspec.Meta(ge=1, le=2**31)]
Names = (
    Annotated[str, msgspec.Meta(max_length=1000)]
    | Annotated[list[str], msgspec.Meta(min_length=1, max_length=MAX_GAUNTLET_OPPONENTS)]
)
"""A list, or one text with commas between the names."""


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
    seed: TrialSeed | None = None
    replay: bool = False


class GauntletOrder(Body, frozen=True, kw_only=True):
    """`vs` takes fighters' ids, tiers such as `masters`, and `house`.

    The baseline is either code or a version that you submitted. `matches` are the draft's in all.
    """

    code: str
    vs: Names = WHOLE_HOUSE
    map: Names = ALL_MAPS
    both_sides: bool = True
    baseline: str | None = None
    baseline_version: VersionNumber | None = None
    margin: Margin = DEFAULT_MARGIN
    matches: GauntletMatches | None = None
    sect: str | None = None
    seed: TrialSeed | None = None


class RematchOrder(Body, frozen=True, kw_only=True):
    match: str
    code: str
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
