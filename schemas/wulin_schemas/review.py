"""Why a match was lost, and what many lost matches have in common.

Keys and numbers are folded from recordings. Each `text` says the same in the reader's language.
"""

import msgspec

from wulin_schemas.combat import Side


class Cause(msgspec.Struct, frozen=True, kw_only=True):
    """`key` says what happened, `skill` is the fighter's own, and `sources` is what hurt it.

    A source is one of the enemy's skills, `poison` or `mist`. The most costly is first.
    """

    key: str
    skill: str | None = None
    sources: list[str] = []
    text: str = ""


class Finding(Cause, frozen=True, kw_only=True):
    """`cost` estimates the HP that was lost or not dealt. `frame` begins the most costly time."""

    cost: int
    times: int
    frame: int


class Moment(Cause, frozen=True, kw_only=True):
    """From `frame` to `last_frame`, the match turned against `side`."""

    side: Side
    frame: int
    last_frame: int
    hp_lost: int
    enemy_hp_lost: int


class SideReview(msgspec.Struct, frozen=True, kw_only=True):
    """Findings are most costly first. `frames` is keyed by `out_of_reach`, `in_mist` and `held`."""

    findings: list[Finding]
    damage_by_source: dict[str, int]
    damage_by_distance: dict[int, int]
    frames: dict[str, int]
    text: str = ""


class Verdict(msgspec.Struct, frozen=True, kw_only=True):
    """How the match went for the loser.

    `margin` is the HP that the winner had left or, after a decision, its lead in damage dealt.
    `lead` is the loser's greatest lead in HP, which it had at `lead_frame`.
    """

    key: str
    margin: int
    lead: int
    lead_frame: int
    text: str = ""


class Review(msgspec.Struct, frozen=True, kw_only=True):
    """`rules` is the version of the diagnosis. A draw has no `loser`. Moments are in order."""

    rules: str
    loser: Side | None
    verdict: Verdict
    moments: list[Moment]
    a: SideReview
    b: SideReview


class LostMatch(msgspec.Struct, frozen=True, kw_only=True):
    """Where a pattern cost most. `replay` is the path of a server's page that opens at `frame`.

    `side` is the fighter's own. `opponent` is null when all the matches had the same one.
    """

    opponent: str | None
    map: str
    side: Side
    seed: int
    frame: int
    replay: str


class Pattern(Cause, frozen=True, kw_only=True):
    """A finding that came up in `losses` of the lost matches, with its mean cost in HP.

    `cost_per_win` is null when no match was won. `gap` is how much more it cost in a loss than in a
    win against the same sect, and is null unless that is too much to be chance.
    """

    losses: int
    cost_per_loss: int
    cost_per_win: int | None
    gap: int | None
    example: LostMatch


class Patterns(msgspec.Struct, frozen=True, kw_only=True):
    """The counts are of the distinct games that were reviewed. Patterns are most costly first."""

    rules: str
    wins: int
    losses: int
    patterns: list[Pattern]
    text: str = ""
